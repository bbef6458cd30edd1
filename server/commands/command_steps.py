"""The steps for a mail's whole commands: in its Subject, on its lines, or behind `Re:`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from turnpost.games import fold
from turnpost.server.club.boards.positions import is_installed, position_of
from turnpost.server.club.boards.seats import find_board, seat_of
from turnpost.server.club.members.players import player_at_sender
from turnpost.server.club.members.speech import SILENCE, Secret, Speech, speech_of
from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import has_seen, record_if_new
from turnpost.server.commands.chat import is_prose_signup, is_withheld, own_text, talk_in
from turnpost.server.commands.command import Command
from turnpost.server.commands.contents import Contents, Line
from turnpost.server.commands.lines import NearMiss
from turnpost.server.commands.prose.logins import Login, is_made_up
from turnpost.server.commands.prose.sentences import is_only_courtesies
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.commands.replies import signups
from turnpost.server.commands.replies.conditionals import without_conditionals
from turnpost.server.commands.replies.context import Context
from turnpost.server.commands.steps import MOST_STEPS, Agenda, Step, refusing
from turnpost.server.referee import GameFault
from turnpost.server.store import Player

_SENT_BEFORE = "command"
#: So many characters of a mail are searched for how much a player resigns.
_READ = 200
#: Also a member's queries, which do no harm if they run again.
_STRANGERS_COMMANDS_KEPT = timedelta(days=30)


def from_subject(tx: Transaction, contents: Contents, context: Context) -> Agenda | None:
    command = contents.subject.reading
    if not isinstance(command, Command) or contents.is_follow_up:
        return None
    if command.name == "multiple" and (agenda := _each_line(contents)).steps:
        return agenda
    if is_prose_signup(tx, contents.subject) and contents.commands:
        return None
    return _running([_step(tx, contents, context, contents.subject, contents.lines)], contents)


def from_lines(tx: Transaction, contents: Contents, context: Context) -> Agenda | None:
    """A step for each command, with the lines down to the next one as its text."""
    lines, starts = contents.lines, [at for at, _ in contents.commands]
    steps = [
        _step(tx, contents, context, lines[at], lines[at + 1 : end])
        for at, end in zip(starts[:MOST_STEPS], [*starts[1:], len(lines)], strict=False)
    ]
    return _running(steps, contents) if steps else None


def from_follow_up(tx: Transaction, contents: Contents, context: Context) -> Agenda | None:
    command = contents.subject.reading
    if (
        not isinstance(command, Command)
        or not contents.is_follow_up
        or is_prose_signup(tx, contents.subject)
    ):
        return None
    if has_seen(tx, _SENT_BEFORE, tx.sender.email, command.fingerprint):
        return None
    return _running([_step(tx, contents, context, contents.subject, contents.lines)], contents)


def note_as_sent(tx: Transaction, steps: Sequence[Step]) -> None:
    """Remember the commands, so that they do not run again behind `Re:`."""
    commands = [step.command for step in steps if step.command]
    is_member = bool(commands) and (tx.authenticated or player_at_sender(tx)) is not None
    for command in commands:
        kept = None if is_member and not command.action.is_query else _STRANGERS_COMMANDS_KEPT
        record_if_new(tx, _SENT_BEFORE, tx.sender.email, command.fingerprint, remember=kept)


def _running(steps: list[Step], contents: Contents) -> Agenda:
    """These steps, with a count of the lines that they leave out."""
    running = {step.command.fingerprint for step in steps if step.command}
    is_talk = any(step.command and step.command.action.is_talk for step in steps)
    left_out = sum(
        command.fingerprint not in running and is_withheld(contents.lines[at], is_talk=is_talk)
        for at, command in contents.commands[:MOST_STEPS]
    )
    left_out += len(contents.commands[MOST_STEPS:]) + len(contents.near_misses)
    return Agenda(steps, is_multiple=len(steps) > 1, unrun=left_out)


def _each_line(contents: Contents) -> Agenda:
    """With `multiple`, each line is meant as a command, so the report accounts for each."""
    no_command = NearMiss("This line is not a command.", ("help commands",), ())
    new = contents.new_lines
    readings = [x.reading or no_command for x in new if x.text and x.text.lower() != "multiple"]
    steps = [
        _command_step(reading, contents, ())
        if isinstance(reading, Command)
        else refusing(reading.reason, reading.usages)
        for reading in readings[:MOST_STEPS]
    ]
    return Agenda(steps, is_multiple=True, unrun=len(readings) - len(steps))


def _step(
    tx: Transaction, contents: Contents, context: Context, line: Line, under_it: Sequence[Line]
) -> Step:
    command = line.reading
    assert isinstance(command, Command)
    step = _command_step(command, contents, under_it)
    if command.name != "signup" or command.values["emails"]:
        return step
    login = Login(command.values["userid"], command.values["password"], is_sure=False)
    # One who is talking to another player has an account, and seldom wants a second.
    is_in_talk = context.player and not is_made_up(login.userid, login.password, tx.sender.email)
    if not (is_in_talk or is_prose_signup(tx, line)):
        return step
    return Step(
        "signup?", partial(signups.ask_about_signup, login, context.invitation), is_anonymous=True
    )


def _command_step(command: Command, contents: Contents, under_it: Sequence[Line]) -> Step:
    def run(tx: Transaction) -> Answer | None:
        _require_whole_match_is_meant(tx, command, contents)
        return command.run(tx, partial(_speech_under, tx, command, contents, under_it))

    return Step(command.name, run, command, is_anonymous=not command.passwords)


def _require_whole_match_is_meant(tx: Transaction, command: Command, contents: Contents) -> None:
    """A bare `resign` gives up a match, but `gammon` on another line shows that less is meant."""
    said = fold(command.values.get("move", command.action.verb))
    is_bare = said == "resign" and "amount" not in command.values
    board = find_board(tx, command.board_number) if command.board_number and is_bare else None
    if not (board and is_installed(board.game) and position_of(board).may_resign_a_game):
        return
    text = "\n".join(line.text for line in contents.own_new_lines if line.reading is None)[:_READ]
    offers = tuple(f"resign {word}" for word in re.findall(r"\w+", text))
    with suppress(GameFault):  # A player can resign even if the game fails.
        if position_of(board).legal_among(offers) and not is_only_courtesies(text, Situation()):
            raise Refusal(
                "Your text may mean less than the whole match, so nothing is given up. End the"
                " command itself with how much you resign: game, or match."
            )


def _speech_under(
    tx: Transaction, command: Command, contents: Contents, lines: Sequence[Line], author: Player
) -> Speech:
    if contents.is_unfit_for_chat:
        return SILENCE
    if command.action.is_talk:
        return talk_in(tx, contents, lines, author)
    text = own_text(tx, contents, lines, author).text
    board = find_board(tx, command.board_number) if command.board_number and text else None
    kept = (
        without_conditionals(tx, seat, text) if (seat := board and seat_of(board, author)) else text
    )
    speech = speech_of(tx, author, kept, passwords=contents.passwords)
    return speech if kept == text else replace(speech, removed=(*speech.removed, Secret.PLAN))
