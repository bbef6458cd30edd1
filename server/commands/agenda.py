"""Decides what a letter asks for. The first of these that applies, and no more:

1. The Subject, if it is a command.
2. With a reply token, a first line that reads as a move.
3. The lines that are commands.
4. A command behind `Re:`, unless this sender has sent it before.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from turnpost.server.club import budgets, invitations, mailboxes, moves, seats
from turnpost.server.club.positions import installed_only
from turnpost.server.club.refusal import Refusal
from turnpost.server.club.visit import Visit
from turnpost.server.commands import replying
from turnpost.server.commands.chat import chat_in
from turnpost.server.commands.contents import Contents, Line
from turnpost.server.commands.grammar import Call
from turnpost.server.commands.lines import NearMiss
from turnpost.server.store import Seat
from turnpost.server.tokens import Purpose, Token

MOST_STEPS = 50
_SENT_BEFORE = "command"


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    """One thing to do. `run` replies, or raises Refusal and changes nothing."""

    #: What a report calls it.
    name: str
    run: Callable[[Visit], None]
    call: Call | None = None
    #: It needs no password or token, so the budget for such commands applies.
    is_free: bool = False
    is_move: bool = False
    #: What a reply to its refusal may do.
    token: Token | None = None


@dataclass(frozen=True, repr=False)
class Agenda:
    steps: list[Step]
    has_command: bool = True
    #: Whether the replies go in one report.
    is_multiple: bool = False
    #: How many lines start like a command and are not run.
    unrun: int = 0


def draw_up(visit: Visit, contents: Contents) -> Agenda:
    agenda = _commands(visit, contents)
    for token in (*contents.addressed, *contents.answered):
        if address := mailboxes.address_to_confirm(visit, token):
            confirm = Step("confirm", partial(replying.confirm_address, address=address))
            others = agenda.steps if agenda.has_command else []
            return Agenda([confirm, *others], is_multiple=bool(others))
        if invitations.is_for_sender(visit, token):
            return _invited(contents, token, agenda)
    return agenda


def _commands(visit: Visit, contents: Contents) -> Agenda:
    lines, subject = contents.lines, contents.subject.reading
    unrun = len(contents.near_misses) + sum(call.name != "multiple" for _, call in contents.calls)

    def from_subject(call: Call) -> Agenda:
        return Agenda([_call_step(call, contents, lines)], unrun=unrun)

    if isinstance(subject, Call) and not contents.is_follow_up:
        if subject.name == "multiple" and any(line.text for line in lines):
            return _each_line(contents)
        return from_subject(subject)
    token, seat = _seat(visit, contents)
    for at in contents.openings:
        if seat and token and moves.reads_as_move(seat.board, lines[at].text):
            text = chat_in(visit, contents, lines[:at] + lines[at + 1 :])
            run = partial(replying.move, seat=seat, token=token, move=lines[at].text, text=text)
            return Agenda([Step("move", run, is_move=True)], unrun=unrun)
    if steps := _line_steps(contents):
        steps = steps[:MOST_STEPS]
        return Agenda(steps, is_multiple=len(steps) > 1, unrun=unrun - len(steps))
    is_old = isinstance(subject, Call) and _was_sent_before(visit, subject)
    if isinstance(subject, Call) and not is_old:
        return from_subject(subject)
    text = chat_in(visit, contents, lines) if seat else ""
    if contents.near_misses and not text and not contents.is_unfit_for_chat:
        return Agenda([_near_miss_step(contents.near_misses[0], seat)], unrun=unrun - 1)
    if seat:
        run = partial(replying.chat, seat=seat, text=text, near_misses=contents.near_misses[:1])
    else:
        run = partial(replying.no_command, had_token=token is not None, is_old_subject=is_old)
    return Agenda([Step("no command", run)], has_command=False, unrun=unrun if text else 0)


def _seat(visit: Visit, contents: Contents) -> tuple[Token | None, Seat | None]:
    """The reply token that counts, and its seat if it is good from the sender's address."""
    tokens = [t for t in (*contents.addressed, *contents.answered) if t.purpose is Purpose.REPLY]
    if not tokens:
        return None, None
    seat = seats.seat_for_token(visit, tokens[0])
    is_good = seat and visit.sender.is_at_home(seat.player) and installed_only([seat.board])
    return tokens[0], seat if is_good else None


def _line_steps(contents: Contents) -> list[Step]:
    """A step for each command, with the lines down to the next one as its text."""
    calls = [(at, call) for at, call in contents.calls if call.name != "multiple"]
    ends = [at for at, _ in calls[1:]] + [len(contents.lines)]
    return [
        _call_step(call, contents, contents.lines[at + 1 : end])
        for (at, call), end in zip(calls, ends, strict=False)
    ]


def _each_line(contents: Contents) -> Agenda:
    """With `multiple`, each line is meant as a command, so the report accounts for each."""
    no_command = NearMiss("This line is not a command.", ("help commands",), ())
    lines = [line for line in contents.lines if line.text]
    steps = [
        _call_step(line.reading, contents, ())
        if isinstance(line.reading, Call)
        else _near_miss_step(line.reading or no_command, None)
        for line in lines[:MOST_STEPS]
    ]
    return Agenda(steps, is_multiple=True, unrun=len(lines) - len(steps))


def _call_step(call: Call, contents: Contents, under_it: tuple[Line, ...]) -> Step:
    def run(visit: Visit) -> None:
        budgets.first_time(visit, _SENT_BEFORE, visit.sender.email, call.fingerprint, remember=None)
        takes_text = "text" in call.command.parameters
        call.run(visit, chat_in(visit, contents, under_it) if takes_text else "")

    return Step(call.name, run, call, is_free=not call.passwords, is_move=call.command.is_move)


def _was_sent_before(visit: Visit, call: Call) -> bool:
    return budgets.has_seen(visit, _SENT_BEFORE, visit.sender.email, call.fingerprint)


def _near_miss_step(near_miss: NearMiss, seat: Seat | None) -> Step:
    def run(visit: Visit) -> None:
        board, player = (seat.board, seat.player) if seat else (None, None)
        raise Refusal(near_miss.reason, send=near_miss.usages, board=board, player=player)

    return Step("not a command", run, is_free=True)


def _invited(contents: Contents, token: Token, otherwise: Agenda) -> Agenda:
    """A reply to an invitation holds a userid and a password, with or without `signup`."""
    calls = [step.call for step in otherwise.steps if step.call]
    if calls and calls[0].name != "signup":
        return otherwise
    login: tuple[str, str] | None
    if calls:
        login = (calls[0].values["userid"], calls[0].values["password"])
    else:
        logins = (replying.read_login(contents.lines[at].text) for at in contents.openings)
        login = next(filter(None, logins), None)
    step = Step(
        "invitation", partial(replying.take_invitation, token=token, login=login), token=token
    )
    return replace(
        otherwise, steps=[step], has_command=login is not None, is_multiple=False, unrun=0
    )
