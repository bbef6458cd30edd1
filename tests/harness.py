"""A club with a real database, and players who write to it.

`running_server` has every listener and a relay on loopback. `direct_server` hands mail and requests
for pages to the same code with no socket, for the tests whose subject is not SMTP or HTTP.

A test of a rule calls `act`, and a test of how words are read calls `send` or `reply`. Either gets
the mail that it caused straight from the outbox. In a whole-mail story the real delivery carries
it instead, and the scene is set by mail too. Among the tests of rules, such a story uses the
`relay` fixture or the `whole_mail` mark.
"""

import asyncio
import threading
from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager, nullcontext
from datetime import UTC, datetime, timedelta
from functools import cached_property
from math import ceil
from unittest.mock import patch

import pytest
from sqlalchemy import bindparam, event, exists, func, select

from tests.loopback import in_a_thread, wait_until
from tests.mails import ADDRESS, Mail, Mails, QueuedMail, address_of, compose, submit
from tests.web.pages import DirectSite, Site, call_asgi
from turnpost.games.engines.program import EngineFault
from turnpost.server.club.background import broadcasts, clocks
from turnpost.server.club.boards import records
from turnpost.server.club.computer.lanes import Computer
from turnpost.server.club.consequences import end_step
from turnpost.server.club.members.speech import SILENCE
from turnpost.server.club.notifications import post
from turnpost.server.club.notifications.post import MailBatch
from turnpost.server.club.opening import open_club
from turnpost.server.club.transaction import Sender
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.command import Command
from turnpost.server.commands.lines import read_line
from turnpost.server.config.settings import Settings
from turnpost.server.intake.arrival import Arrival
from turnpost.server.intake.reception import receive
from turnpost.server.isolation.processes import Raised
from turnpost.server.outgoing.delivery import Delivery
from turnpost.server.outgoing.progress import Outcome, next_mails, record
from turnpost.server.outgoing.quota import allowance
from turnpost.server.referee import workers
from turnpost.server.service.wiring import serving
from turnpost.server.store import Address, Board, Broadcast, Job, Outgoing, Player, Progress
from turnpost.server.web.application import application
from turnpost.server.web.executor import Executor
from turnpost.server.web.long_poll import LongPoll

#: The figure from the rules of Blobs, in which O completes a win for X.
FIGURE = "a1 b1 f2 h4 g5 f7 g8"
_NEXT_DUE = select(
    exists(Outgoing.id) | exists(Job.id) | exists(Address.bounced_at).where(Address.bounces > 0),
    select(func.min(Board.due_at)).scalar_subquery(),
    select(func.min(Player.digest_due)).scalar_subquery(),
)


class Clock:
    def __init__(self):
        self.now = datetime(2030, 3, 1, 12, tzinfo=UTC)

    def __call__(self):
        return self.now


class Server(ABC):
    """A club in this process, on a clock that tests move."""

    def __init__(self, club, sent, *, is_whole_mail):
        self.club, self.is_whole_mail = club, is_whole_mail
        #: Every mail that has gone out.
        self.sent = sent
        self._read = 0

    @abstractmethod
    def submit(self, raw, *, by="alice", to=ADDRESS):
        """Hand in one mail, and return the code and text of the answer."""

    @abstractmethod
    def settle(self):
        """Return once all that is due has been thought out and sent."""

    @abstractmethod
    def site(self):
        """A new visitor to the web board."""

    def new_mail(self):
        self.settle()
        mails = Mails(self.sent[self._read :])
        self._read += len(mails)
        return mails

    def act(self, line, *, by="alice"):
        """Perform the action that this command names, with no mail around it.

        Returns the mail that it causes, or raises its Refusal.
        """
        command = read_line(line, is_subject=True)
        assert isinstance(command, Command), line

        def perform(tx):
            answer = command.run(tx, lambda _author: SILENCE)
            own = MailBatch([answer] if answer else [])
            post.send(tx, MailBatch.together([own, end_step(tx)]), budgets=[])

        self.club.run(perform, Sender(address_of(by)))
        return self.new_mail()

    def why_not(self, line, *, by="alice"):
        """The reason for which this action must be refused."""
        with pytest.raises(Refusal) as refused:
            self.act(line, by=by)
        return str(refused.value)

    def send_raw(self, raw, *, by="alice", to=ADDRESS):
        code, text = self.submit(raw, by=by, to=to)
        assert code == 250, text
        return self.new_mail()

    def send(self, subject="", body="", *, by="alice", to=ADDRESS, headers=None):
        return self.send_raw(compose(subject, body, by=by, to=to, headers=headers), by=by, to=to)

    def reply(self, mail, text, *, by=None, quote=True):
        """Answer as a mail client does."""
        quoted = "".join(f"> {line}\n" for line in mail.text.splitlines())
        attribution = f"On Fri, 1 Mar 2030 at 12:00, Turnpost <{ADDRESS}> wrote:"
        return self.send(
            f"Re: {mail.subject}",
            f"{text}\n\n{attribution}\n{quoted}" if quote else text,
            by=by or mail.to,
            to=str(mail.header("Reply-To") or ADDRESS),
            headers={"In-Reply-To": mail.header("Message-ID")},
        )

    def sign_up(self, *userids):
        """Each at their own address, with the password `secret`."""
        for userid in userids:
            welcome = self.set_scene(f"signup {userid} secret", by=userid).only
            assert welcome.subject == f"{self.club.settings.name}: welcome, {userid}"

    def prove(self, userid, *, by=None):
        """Prove the address that they signed up from, by a reply that changes nothing else."""
        line = f"set {userid} secret language=default"
        self.reply(self.set_scene(line, by=by or userid).only, line)

    def move(self, userid, move, board=1, body=""):
        game = self.board(board)["game"]
        return self.send(f"{game} move {board} {userid} secret {move}", body, by=userid)

    def play(self, moves, board=1):
        """Play these moves, each for whoever is to move, and return the mail for the last."""
        now = self.board(board)
        for move in moves.split():
            mover = now["turn"]
            mails = self.set_scene(f"{now['game']} move {board} {mover} secret {move}", by=mover)
            before, now = now, self.board(board)
            assert len(now["moves"]) > len(before["moves"]), mails
        return mails

    def set_scene(self, line, *, by="alice"):
        """Run a command that the test is not about."""
        return self.send(line, by=by) if self.is_whole_mail else self.act(line, by=by)

    def board(self, number=1):
        with self.club.reading() as tx:
            board = tx.session.get(Board, number)
            return board and records.summary(board)

    def boards(self):
        """All that a refusal must leave alone."""
        with self.club.reading() as tx:
            boards = tx.session.scalars(select(Board).order_by(Board.id)).unique()
            return [(records.summary(board), board.revision, board.offer) for board in boards]

    def refusal(self, subject="", body="", **how):
        """The one reply to a mail that must be refused."""
        before = self.boards()
        mail = self.send(subject, body, **how).only
        assert "Refused:" in mail.text, mail
        assert self.boards() == before
        return mail

    def wait(self, *, step=timedelta(hours=6), **span):
        """Let time pass with the server running, and return the mail of that time."""
        mails, clock, ticks = Mails(), self.club.clock, 0
        until = clock.now + timedelta(**span)
        while clock.now < until:
            # The clocks need two ticks to get over an outage or a jump.
            gap = step * (self._steps_until_due(step, until) if ticks >= 2 else 1)
            clock.now = min(clock.now + gap, until)
            clocks.tick(self.club, longest_gap=gap)
            mails += self.new_mail()
            ticks += 1
        return mails

    def _steps_until_due(self, step, until):
        """Most of a long wait is ticks that have nothing to do, and those are left out."""
        with self.club.database.engine.connect() as connection:
            is_busy, *dates = connection.execute(_NEXT_DUE).one()
        due = min(filter(None, [*dates, until]))
        return 1 if is_busy else max(1, ceil((due - self.club.clock.now) / step))

    def skip(self, **span):
        """Let time pass as in an outage."""
        self.club.clock.now += timedelta(**span)


class ListeningServer(Server):
    def __init__(self, club, running, relay):
        super().__init__(club, relay.mails, is_whole_mail=True)
        self.running, self.relay, self.port = running, relay, running.smtp_port

    def submit(self, raw, *, by="alice", to=ADDRESS):
        return submit(self.port, raw, by=by, to=to)

    def site(self):
        return Site(self.running.web_port)

    def settle(self):
        def is_idle():
            with self.club.reading() as tx:
                owed = [select(Job.id).where(Job.not_before <= tx.now), select(Broadcast.id)]
                owed.append(select(Board.id).where(Board.was_restored))
                if any(tx.session.scalar(query.limit(1)) for query in owed):
                    return False
                is_paused = self.running.delivery.is_paused
                held = allowance(tx.session, tx.settings.delivery.daily_limit, tx.now).held
                return is_paused or not next_mails(tx.session, tx.now, 1, (), held)

        wait_until(is_idle, seconds=240)


class MailBag:
    """Takes the relay's place. `failures` maps a recipient to what sending to them raises."""

    def __init__(self, mails):
        self.mails = mails
        self.failures = {}

    async def send(self, mail, raw):
        if mail.recipient in self.failures:
            raise self.failures[mail.recipient]
        self.mails.append(Mail(mail.recipient, raw))

    async def rest(self):
        pass


class ThinkingHere:
    """Takes the place of the computer's child process."""

    async def think(self, thought, *, within):
        try:
            return thought()
        except EngineFault as fault:
            raise Raised(str(fault)) from None


class InThisThread(ThreadPoolExecutor):
    def submit(self, work, /, *arguments):
        done = Future()
        try:
            done.set_result(work(*arguments))
        except Exception as error:
            done.set_exception(error)
        return done


_WORK_WAITING = select(exists(Broadcast.id), exists(Job.id), exists(Outgoing.id))
_MAIL_DUE = (
    select(Outgoing)
    .where(Outgoing.progress == Progress.WAITING, Outgoing.next_try_at <= bindparam("now"))
    .order_by(Outgoing.rank, Outgoing.id)
)


class DirectServer(Server):
    """The workers run when the test asks for its mail, so nothing happens meanwhile."""

    def __init__(self, club, runner, stack, *, is_whole_mail):
        super().__init__(club, [], is_whole_mail=is_whole_mail)
        self._runner, self._stack = runner, stack
        self._computer = Computer(club, ThinkingHere(), ThinkingHere())
        self._bag = MailBag(self.sent)
        self._delivery = Delivery(club.settings, club.database, club.clock, self._bag)
        # Only the real delivery keeps to a limit and draws pictures.
        delivery = club.settings.delivery
        self._delivers = is_whole_mail or delivery.daily_limit or delivery.pictures

    @property
    def bag(self):
        """The carrier. Once a test has reached for it, all mail goes through the real delivery."""
        self._delivers = True
        return self._bag

    def remember(self, sent, verified):
        """Replace what the server holds in memory: its past mail and the right passwords."""
        self.sent[:], self._read = sent, len(sent)
        self.club._verified.clear()
        self.club._verified.update(verified)

    def submit(self, raw, *, by="alice", to=ADDRESS):
        answer = receive(self.club, Arrival(raw, address_of(by) if by else "", (to,)))
        return answer.code, answer.text

    def site(self):
        return DirectSite(port=80, answer_to=self._answer_to)

    def settle(self):
        # One query is much cheaper than a round of each worker that finds nothing to do.
        with self.club.database.engine.connect() as connection:
            has_broadcast, has_job, has_mail = connection.execute(_WORK_WAITING).one()
        while has_broadcast and broadcasts.queue_some(self.club):
            pass
        if has_job:
            self._runner.run(self._computer.answer_moves())
            self._runner.run(self._computer.study())
        if not (has_broadcast or has_job or has_mail):
            return
        if self._delivers:
            self._runner.run(self._delivery.drain())
        else:
            self._empty_outbox()

    def _empty_outbox(self):
        now = self.club.clock()
        with self.club.database.writing() as session:
            rows = session.scalars(_MAIL_DUE, {"now": now}).all()
            session.expunge_all()
            record(session, {row.id: Outcome(row.priority) for row in rows}, now)
        self.sent += [QueuedMail(row, self.club.settings) for row in rows]

    def _answer_to(self, *request):
        return self._runner.run(call_asgi(self._web_application, *request))

    @cached_property
    def _web_application(self):
        executor = self._stack.enter_context(closing(Executor(self.club, "direct")))
        long_poll, watching = LongPoll(executor), AsyncExitStack()
        self._runner.run(watching.enter_async_context(long_poll.watching()))
        self._stack.callback(lambda: self._runner.run(watching.aclose()))
        return application(executor, executor, long_poll, lambda: None)


@contextmanager
def _opened_club(data_dir, clock, settings):
    defaults = {"address": ADDRESS, "data_dir": data_dir, "smtp": {"port": 0}}
    defaults |= {
        "web": {"port": 0, "base_url": "https://example.org"},
        "computer": {"seconds": 0.05},
    }
    club = open_club(Settings(**defaults | settings), create=True, clock=clock or Clock())
    with closing(club.database):
        yield club


@contextmanager
def running_server(data_dir, relay, *, clock=None, **settings):
    settings["delivery"] = relay.settings | settings.get("delivery", {})
    with _opened_club(data_dir, clock, settings) as club, ExitStack() as stack:
        with _until_a_tick():
            running = stack.enter_context(in_a_thread(serving(club)))
        yield ListeningServer(club, running, relay)


@contextmanager
def _until_a_tick():
    """A server's first tick runs in a thread, and would race with the test's first steps."""
    tick, ticked = clocks.tick, threading.Event()

    def tick_and_tell(club):
        tick(club)
        ticked.set()

    with patch.object(clocks, "tick", tick_and_tell):
        yield
        assert ticked.wait(30), "the clocks never ticked"


@contextmanager
def direct_server(data_dir, *, clock=None, copy_of=None, is_whole_mail=True, **settings):
    """`copy_of` is the stopped server whose data has been copied into `data_dir`."""
    settings["delivery"] = {"method": "smtp", "pictures": False} | settings.get("delivery", {})
    with ExitStack() as stack:
        # The search for plugins is a third of opening a club, and the original has made it.
        with patch.object(workers, "leave_out_stuck_plugins") if copy_of else nullcontext():
            club = stack.enter_context(_opened_club(data_dir, clock, settings))
        runner = stack.enter_context(asyncio.Runner())
        runner.get_loop().set_default_executor(InThisThread())
        if club.database.engine.name == "sqlite":  # No test without sockets pulls the plug.
            event.listen(club.database.engine, "checkout", _without_syncing)
        server = DirectServer(club, runner, stack, is_whole_mail=is_whole_mail)
        if copy_of:
            server.remember(copy_of.sent, copy_of.club._verified)
        else:
            clocks.tick(club)  # As a server does when it starts.
        yield server


def _without_syncing(connection, record, _proxy):
    if not record.info:
        record.info["is_set_up"] = True
        connection.execute("PRAGMA synchronous=OFF")
