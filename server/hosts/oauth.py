"""Logging in by OAuth: the device grant (RFC 8628), and the tokens that it leaves in data_dir.

The file is the only state, so a running server picks up a new login, and shares it with doctor.
"""

import fcntl
import json
import os
import re
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from turnpost.server.config.settings import Settings, SetupError, needing_extra
from turnpost.server.store.files import private_file, using_data_dir

_TIMEOUT_SECONDS = 30
_DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"
#: The errors of RFC 6749, 8628 and OpenID Connect that waiting does not mend.
_IS_FINAL = re.compile(
    r"(invalid|unauthorized|unsupported|expired|bad)_.*|.*_(denied|declined|required)"
)
#: A token is renewed when this much of its life is over, so a short outage does no harm.
_RENEW_AFTER = 0.8
_RETRY_SECONDS = 60


class LoginNeeded(SetupError):
    """Trying again will not help until the admin has acted."""


class _Refused(Exception):
    def __init__(self, code: object, description: object) -> None:
        first_line = str(description or "").strip().partition("\n")[0].strip()
        super().__init__(ascii(textwrap.shorten(f"{code}: {first_line}", 160).rstrip(":. "))[1:-1])
        self.code = code


@dataclass(frozen=True)
class Tokens:
    refresh: str = field(repr=False)
    access: str = field(repr=False)
    #: When to renew the access token, in seconds since 1970.
    renew_at: float
    is_revoked: bool = False


def log_in(settings: Settings, show: Callable[[str, str], None]) -> None:
    """`show` gets the page to open and the code to enter. Returns once someone has done so."""
    oauth = settings.oauth
    try:
        with _client(settings) as client:
            asked = {"client_id": oauth.client_id, "scope": oauth.scope}
            device = client.post(oauth.device_url, asked, withhold_token=True).json()
            if "error" in device:
                raise _Refused(device["error"], device.get("error_description"))
            show(device["verification_uri"], device["user_code"])
            tokens = _tokens_in(_poll(client, settings, device))
    except _Refused as refusal:
        if refusal.code in ("access_denied", "authorization_declined", "expired_token"):
            advice = "Run"
        else:
            advice = "Check oauth.client_id and that the app allows public client flows, and run"
        raise LoginNeeded(
            f"The login failed ({refusal}). {advice} `turnpost login` again."
        ) from None
    if not tokens.refresh:
        raise LoginNeeded("The login gave no refresh token. Add offline_access to oauth.scope.")
    with _file_locked(settings):
        _save(settings, tokens)


def current_tokens(settings: Settings, *, refused: Tokens | None = None) -> Tokens:
    """The tokens, renewed if they are old or a host has `refused` them. Raises SetupError."""
    with _file_locked(settings):  # A refresh token may be good for one use only.
        old = _load(settings)
        is_usable = not (old.is_revoked or (refused and refused.access == old.access))
        if is_usable and time.time() < old.renew_at:
            return old
        try:
            with _client(settings) as client:
                answer = client.refresh_token(settings.oauth.token_url, old.refresh)
                tokens = _tokens_in(answer, old.refresh)
        except _Refused as refusal:
            _save(settings, replace(old, renew_at=0, is_revoked=True))
            raise LoginNeeded(
                f"The OAuth login is revoked or has expired ({refusal}). Run `turnpost login`."
            ) from None
        except SetupError:
            if not is_usable:
                raise
            # A token is renewed early, so the old one serves until a host refuses it.
            tokens = replace(old, renew_at=time.time() + _RETRY_SECONDS)
        _save(settings, tokens)
        return tokens


def alarm(settings: Settings) -> str | None:
    """What is known to be wrong with the login, in words that anyone may read."""
    try:
        is_revoked = settings.uses_oauth and _load(settings).is_revoked
    except LoginNeeded:
        return "there is no OAuth login: run turnpost login"
    return "the OAuth login is revoked: run turnpost login" if is_revoked else None


def require_library() -> Any:
    with needing_extra("oauth", "Logging in by OAuth"):
        from authlib.integrations import requests_client
    return requests_client


def _poll(client: Any, settings: Settings, device: dict[str, Any]) -> Any:
    wait = float(device.get("interval", 5))
    give_up_at = time.monotonic() + float(device["expires_in"])
    while time.monotonic() < give_up_at:
        time.sleep(wait)
        try:
            with suppress(OSError):  # The code is still good after a dropped connection.
                return client.fetch_token(
                    settings.oauth.token_url,
                    grant_type=_DEVICE_GRANT,
                    device_code=device["device_code"],
                )
        except require_library().OAuthError as error:
            if error.error not in ("authorization_pending", "slow_down"):  # RFC 8628, 3.5
                raise
            if error.error == "slow_down":
                wait += 5
    raise _Refused("expired_token", "The code was not entered in time")


@contextmanager
def _client(settings: Settings) -> Iterator[Any]:
    library, oauth = require_library(), settings.oauth
    try:
        with library.OAuth2Session(
            oauth.client_id, scope=oauth.scope, default_timeout=_TIMEOUT_SECONDS
        ) as client:
            # Trust the same authorities as for mail. This goes with each request, since the
            # library's own variables would win over a setting of the session.
            client.request = partial(client.request, verify=os.environ.get("SSL_CERT_FILE") or True)
            yield client
    except library.OAuthError as error:
        if not _IS_FINAL.fullmatch(str(error.error)):
            raise SetupError(f"The OAuth server says {error.error!a}. Try again later.") from None
        raise _Refused(error.error, error.description) from None
    except (OSError, KeyError, TypeError, ValueError) as error:  # Their words may hold a token.
        raise SetupError(
            f"The OAuth server gave no usable answer: {type(error).__name__}."
            " Check the network, oauth.device_url and oauth.token_url."
        ) from None


def _tokens_in(answer: Any, old_refresh: str = "") -> Tokens:
    """The old refresh token holds unless a new one is issued (RFC 6749, 6)."""
    renew_at = time.time() + _RENEW_AFTER * float(answer.get("expires_in", 3600))
    return Tokens(answer.get("refresh_token") or old_refresh, answer["access_token"], renew_at)


@contextmanager
def _file_locked(settings: Settings) -> Iterator[None]:
    with (
        using_data_dir(settings.data_dir, create=not settings.data_dir.exists()),
        settings.oauth_file.with_suffix(".lock").open("a") as lock,
    ):
        _give_to_the_server(settings, lock.name)
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _load(settings: Settings) -> Tokens:
    file = settings.oauth_file
    try:
        return Tokens(**json.loads(file.read_bytes()))
    except FileNotFoundError:
        raise LoginNeeded("There is no OAuth login yet. Run `turnpost login`.") from None
    except OSError as error:
        raise LoginNeeded(
            f"Cannot read {file}: {error.strerror}. Give it to the user that runs the server."
        ) from None
    except (TypeError, ValueError):
        raise LoginNeeded(f"{file} is damaged. Run `turnpost login`.") from None


def _save(settings: Settings, tokens: Tokens) -> None:
    with private_file(settings.oauth_file, replace=True) as draft:
        draft.write_text(json.dumps(asdict(tokens)))
        _give_to_the_server(settings, draft)


def _give_to_the_server(settings: Settings, file: Path | str) -> None:
    """Give the file to data_dir's owner, so that a command run by root locks no server out."""
    if os.geteuid() == 0:
        folder = settings.data_dir.stat()
        os.chown(file, folder.st_uid, folder.st_gid, follow_symlinks=False)
