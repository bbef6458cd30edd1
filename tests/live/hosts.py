"""The mail hosts around a club: Dovecot, Postfix, and a relay that wants TLS and a login."""

import imaplib
import os
import shutil
import signal
import socket
import ssl
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from aiosmtpd.smtp import AuthResult

from tests.loopback import free_port, in_a_thread
from tests.mails import ADDRESS, Relay
from tests.services import Service, installed, open_folder, require_root

#: As the docs print it.
PASSWORD = "correct horse"

_DOVECOT = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/output.log
protocols = imap
listen = 127.0.0.1
ssl = required
ssl_cert = <{certificate.file}
ssl_key = <{certificate.key}
auth_failure_delay = 0
mail_location = maildir:{folder}/home/Maildir
mail_fsync = never
auth_mechanisms = plain xoauth2
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {folder}/oauth.conf
}}
passdb {{
  driver = passwd-file
  mechanisms = plain
  args = {folder}/users
}}
userdb {{
  driver = static
  args = uid=nobody gid=nogroup home={folder}/home
}}
service anvil {{
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""

_DOVECOT_OAUTH = """
introspection_url = {}/introspect
introspection_mode = post
username_attribute = username
active_attribute = active
active_value = true
"""

# All that Postfix cannot deliver goes to the tests' relay, and it asks no DNS.
_POSTFIX = """
compatibility_level = 3.6
queue_directory = {folder}/spool
data_directory = {folder}/data
maillog_file = {folder}/output.log
maillog_file_prefixes = {folder}
myhostname = mx.example.org
mydestination = example.org
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mynetworks = 127.0.0.0/8
alias_maps =
relayhost = [127.0.0.1]:{relay_port}
smtp_dns_support_level = disabled
smtpd_peername_lookup = no
in_flow_delay = 0
"""
# lmtp runs in a chroot, as on Debian.
_POSTFIX_SERVICES = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
smtp unix - - n - - smtp
lmtp unix - - y - - lmtp
error unix - - n - - error
retry unix - - n - - error
postlog unix-dgram n - n - 1 postlogd
"""


class Dovecot(Service):
    starttls_port: int

    @property
    def settings(self):
        return {"host": "127.0.0.1", "port": self.port, "username": ADDRESS, "password": PASSWORD}

    def stop(self):
        """It takes a second to stop by itself, and nothing of it is kept."""
        with suppress(ProcessLookupError):  # It did not start.
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait(60)

    @contextmanager
    def _inbox(self):
        tls = ssl.create_default_context()
        with imaplib.IMAP4_SSL("127.0.0.1", self.port, ssl_context=tls) as client:
            # Otherwise the last line of each APPEND waits for a delayed acknowledgement.
            client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            client.login(ADDRESS, PASSWORD)
            client.select()
            yield client

    def deliver(self, raw, *, return_path="alice@example.com"):
        with self._inbox() as client:
            stamped = f"Return-Path: <{return_path}>\r\n".encode() + raw
            assert client.append("INBOX", None, None, stamped)[0] == "OK"

    def subjects(self):
        with self._inbox() as client:
            _, found = client.uid("FETCH", "1:*", "(BODY.PEEK[HEADER.FIELDS (SUBJECT)])")
        return [i[1].decode()[len("Subject:") :].strip() for i in found if isinstance(i, tuple)]

    def hang_up(self):
        """End each client's connection."""
        kick = [installed("doveadm"), "-c", self.folder / "dovecot.conf", "kick", ADDRESS]
        subprocess.run(kick, check=True, capture_output=True)

    def renumber(self):
        """Lose the index, as a move to another host does: all mail gets new UIDs and dates."""
        maildir = self.folder / "home/Maildir"
        for file in [maildir / "dovecot-uidlist", *maildir.glob("dovecot.*")]:
            file.unlink()
        for file in maildir.glob("[nc][eu][wr]/*"):
            file.touch()


@contextmanager
def running_dovecot(certificate, token_server):
    program = installed("dovecot")
    require_root("to run Dovecot")
    with open_folder() as folder:
        (folder / "home").mkdir()
        shutil.chown(folder / "home", "nobody")
        (folder / "users").write_text(f"{ADDRESS}:{{PLAIN}}{PASSWORD}\n")
        (folder / "oauth.conf").write_text(_DOVECOT_OAUTH.format(token_server.url))
        command = [program, "-F", "-c", folder / "dovecot.conf"]
        dovecot = Dovecot(command, folder, free_port(), process_group=0)
        dovecot.starttls_port = free_port()
        config = _DOVECOT.format(certificate=certificate, **vars(dovecot))
        (folder / "dovecot.conf").write_text(config)
        with dovecot.running():
            yield dovecot


@contextmanager
def running_postfix(main_cf, relay):
    daemons = subprocess.check_output([installed("postconf"), "-dh", "daemon_directory"], text=True)
    require_root("to run Postfix")
    with open_folder() as folder:
        port = free_port()
        own = _POSTFIX.format(folder=folder, relay_port=relay.port)
        (folder / "main.cf").write_text(own + main_cf)
        (folder / "master.cf").write_text(_POSTFIX_SERVICES.format(port=port))
        # `postfix check` would make these, but takes seconds.
        queues = "active bounce corrupt defer deferred hold incoming pid private public trace"
        for name in ["data", *(f"spool/{queue}" for queue in queues.split())]:
            (folder / name).mkdir(parents=True)
            shutil.chown(folder / name, "postfix")
        master = [Path(daemons.strip()) / "master", "-c", folder]
        with Service(master, folder, port).running() as postfix:
            yield postfix


@contextmanager
def guarded_relay(certificate, security, relay=None):
    """Takes mail only over TLS, and after a login."""
    relay = relay or Relay()

    def log_in(server, session, envelope, mechanism, login):
        relay.logins += 1
        is_right = (login.login, login.password) == (ADDRESS.encode(), PASSWORD.encode())
        return AuthResult(success=is_right, handled=False)

    tls = certificate.for_a_server()
    # aiosmtpd knows of no TLS but that which it starts itself.
    how = {"ssl": tls, "auth_require_tls": False} if security == "tls" else {"tls_context": tls}
    with in_a_thread(relay.listening(authenticator=log_in, auth_required=True, **how)):
        yield relay
