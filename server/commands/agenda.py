"""Decides what a mail asks for. The first of these that applies, and no more:

1. The Subject, if it is a command.
2. In a reply to a board's mail, a first line that is a move.
3. The lines that are commands.
4. A command behind `Re:`, unless this sender has sent it before.
5. In a reply to one of our mails, what its words mean there.
"""

from dataclasses import replace
from functools import partial

from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.boards.seats import set_aside_reason
from turnpost.server.club.notifications.post import Answer, answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.chat import has_prose, with_asides, with_prose_from
from turnpost.server.commands.command import Command
from turnpost.server.commands.command_steps import from_follow_up, from_lines, from_subject
from turnpost.server.commands.contents import Contents
from turnpost.server.commands.prose.meaning import Word
from turnpost.server.commands.replies import boards, members, signups
from turnpost.server.commands.replies.context import Context, context_of
from turnpost.server.commands.steps import Agenda, MailKind, Step, refusing


def agenda_of(tx: Transaction, contents: Contents) -> Agenda:
    """A reply from another spelling of its mailbox counts, from here on, as from the known one."""
    context = context_of(tx, contents.addressed + contents.answered)
    contents = _with_prose(tx, contents, context)
    listed = from_subject(tx, contents, context)
    if not (listed or (context.seat and boards.opens_with_act(context.seat, contents))):
        listed = from_lines(tx, contents, context) or from_follow_up(tx, contents, context)
        listed = listed and _with_other_words(tx, contents, context, listed)
    if context.own_address and not listed:
        tx.sender = replace(tx.sender, email=context.own_address)
    agenda = _as_reply(tx, contents, context, listed) or _with_no_command(contents, context)
    return replace(agenda, old=0 if contents.is_unfit_for_chat else len(contents.old_commands))


def for_banned_sender(tx: Transaction, contents: Contents) -> Agenda:
    """They may still stop our mail."""
    if members.wants_to_stop(tx, contents, Context()):
        return Agenda([Step("stop", members.stop)], MailKind.NOTHING)
    refusal = refusing("This address is blocked by the admin, so its mail does nothing here.")
    return Agenda([refusal], MailKind.NOTHING)


def _with_other_words(
    tx: Transaction, contents: Contents, context: Context, listed: Agenda
) -> Agenda:
    """The commands of a reply, after what its other words ask for."""
    seat, commands = context.seat, [step.command for step in listed.steps if step.command]
    if not (context.player and context.own_address) or (
        seat and any(c.board_number == seat.board.id for c in commands)
    ):
        return listed
    end = next((at for at, command in contents.commands if command.takes_text), None)
    contents = replace(contents, lines=contents.lines[:end])  # The rest is that command's text.
    if not has_prose(contents, context.player):
        return listed
    reply = (
        boards.agenda_for(tx, contents, context)
        if seat
        else members.to_message(tx, contents, context)
    )
    return replace(listed, steps=reply.steps + listed.steps, is_multiple=True) if reply else listed


def _with_prose(tx: Transaction, contents: Contents, context: Context) -> Contents:
    """All of a reply has a reader, and so has the text under a command that takes text."""
    if not any(line.reading for line in contents.lines):
        return contents
    subject = contents.subject.reading
    commands = [(-1, subject)] if isinstance(subject, Command) else []
    if not commands or contents.is_follow_up:
        if context.player and context.own_address:
            contents = with_prose_from(tx, contents, 0, [context.player.userid])
            return with_asides(contents, context.player, at_board=context.seat is not None)
        commands = contents.commands or commands
    for at, command in commands:
        if command.takes_text:
            return with_prose_from(tx, contents, at + 1, command.userids[:1])
    return contents


def _as_reply(
    tx: Transaction, contents: Contents, context: Context, listed: Agenda | None
) -> Agenda | None:
    if context.lost_board:
        return _after_lost_game(context.lost_board, listed)
    if context.to_confirm and not members.says_no(contents):
        confirm = Step("confirm", partial(members.confirm_address, address=context.to_confirm))
        return Agenda([confirm, *(listed.steps if listed else ())], is_multiple=bool(listed))
    if context.invitation and (login := signups.login_of(listed)):
        return signups.to_invitation(tx, contents, context.invitation, login)
    if listed or contents.unreadable:
        return listed
    if context.seat and is_installed(context.seat.board.game):
        return boards.agenda_for(tx, contents, context)
    if members.wants_to_stop(tx, contents, context):
        return Agenda(
            [Step("stop", partial(members.stop, player=context.player), is_anonymous=True)]
        )
    if context.seat:
        return Agenda([refusing(set_aside_reason(context.seat.board))], MailKind.NOTHING)
    if context.message_from:
        return members.to_message(tx, contents, context)
    if agenda := signups.to_question(contents, context):
        return agenda
    if context.invitation:
        return signups.to_invitation(tx, contents, context.invitation, None)
    return None


def _after_lost_game(board: int, otherwise: Agenda | None) -> Agenda:
    """A reply to a game that is gone may not play or talk at the one that now has its number."""
    refusal = refusing(
        f"The mail that you answered is about a board {board} that this server no longer has, so"
        " nothing was played or passed on. That happens when the club is restored from a backup"
        " that is older than the game; its number may be another game's now.",
        ("all show <userid>",),
    )
    if otherwise is None:
        return Agenda([refusal], MailKind.NOTHING)
    steps = [
        refusal if step.command and step.command.board_number == board else step
        for step in otherwise.steps
    ]
    return replace(otherwise, steps=steps)


def _with_no_command(contents: Contents, context: Context) -> Agenda:
    misses = [] if contents.is_unfit_for_chat else contents.near_misses
    if misses:
        step = refusing(misses[0].reason, misses[0].usages)
        step = replace(step, token=context.token if context.seat else None)
        return Agenda([step], unrun=len(misses) - 1)

    def explain(tx: Transaction) -> Answer:
        if context.player and not context.own_address:
            return answer("other_address", player=context.player, email=tx.sender.email)
        return answer(
            "no_command",
            unreadable=contents.unreadable,
            had_token=context.token is not None and not context.own_address,
            lost_its_token=contents.is_follow_up
            and contents.has_our_subject
            and not contents.answered,
            is_old_subject=isinstance(contents.subject.reading, Command),
            wants_no_mail=members.says(contents, Word.STOP),
        )

    return Agenda([Step("no command", explain)], MailKind.NOTHING)
