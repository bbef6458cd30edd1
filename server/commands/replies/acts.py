"""Does what a reply to a board's mail has been read to mean."""

from dataclasses import dataclass, replace
from functools import partial

from turnpost.server.actions.actors import ANONYMOUS
from turnpost.server.actions.declaring import Action
from turnpost.server.actions.performing import perform
from turnpost.server.actions.player import challenges, computer, help, playing, talking
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import autoroll, pending_moves, talk
from turnpost.server.club.boards.events import BoardAskedFor
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.boards.seats import (
    faces_computer,
    refusal_at,
    require_active,
    set_aside_reason,
)
from turnpost.server.club.members import accounts
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.notifications.post import Answer
from turnpost.server.club.notifications.views import BoardView, view_of
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.command import answer_to
from turnpost.server.commands.lines import NearMiss
from turnpost.server.commands.prose.meaning import LOOKING, Word
from turnpost.server.commands.replies import conditionals
from turnpost.server.commands.replies.members import SAME_TEXT, by_reply, stop
from turnpost.server.commands.replies.reply import Reply
from turnpost.server.identity.tokens import REMOVED


@dataclass(frozen=True, repr=False)
class Deed:
    """All that one reply does."""

    #: A `Word` or a move.
    act: str | None
    speech: Speech
    offers_draw: bool
    #: Lines for the queue, with their moves as they were typed.
    conditionals: tuple[str, ...]


def carry_out(reply: Reply, deed: Deed, tx: Transaction) -> Answer | None:
    seat, board, player = reply.seat, reply.seat.board, reply.seat.player
    tx.authenticated = player
    with tx.all_or_nothing():
        if deed.act in (*LOOKING, Word.REMATCH, None) and not faces_computer(seat):
            talk.say_with_move(tx, seat, deed.speech)
        match deed.act:
            case Word.STOP:
                return stop(tx, player)
            case Word.HELP:
                return view_with_same_token(tx, reply).answer("board/help")
            case Word.RULES:
                rules = perform(tx, help.rules, ANONYMOUS, {"game": game_of(board)}).notice()
                return Answer(replace(rules, token=view_with_same_token(tx, reply).token), player)
            case Word.BOARD:
                tx.events.append(BoardAskedFor(board, player))
                return None
            case Word.HINT:
                return _at_seat(tx, reply, computer.hint)
            case Word.REMATCH:
                return _at_seat(tx, reply, challenges.rematch)
            case _:
                return _play(tx, reply, deed)


def _at_seat(
    tx: Transaction, reply: Reply, action: Action[Result], **more: object
) -> Answer | None:
    actor = by_reply(reply.seat.player, reply.seat.board.id)
    return answer_to(tx, action, actor, seat=reply.seat.board.id, **more)


def _play(tx: Transaction, reply: Reply, deed: Deed) -> Answer | None:
    """The move stands even if the offer or a conditional beside it is refused."""
    seat, board, player = reply.seat, reply.seat.board, reply.seat.player
    if deed.act in (autoroll.ON, autoroll.OFF) and not deed.conditionals:
        # It means the same in any position. Its answer may lack the board, so no token is renewed.
        answer = _at_seat(tx, reply, playing.move, move=deed.act, speech=deed.speech)
        if answer and not reply.is_fresh:
            return replace(answer, notice=replace(answer.notice, token=reply.token))
        return answer
    _require_same_board(reply, deed.act)
    conditionals.require_few(deed.conditionals)
    report = conditionals.Report()
    add_lines = partial(conditionals.add_all, tx, board, player, deed.conditionals, report)
    if deed.act:
        move = pending_moves.submitted(seat) if deed.act == Word.CONFIRM else deed.act
        lines = add_lines if deed.conditionals else None
        _at_seat(tx, reply, playing.move, move=move, speech=deed.speech, add_lines=lines)
        if board.ended_at:
            return None
    else:
        accounts.note_token_used(player)
        add_lines()
        if len(report.refused) == len(deed.conditionals) == 1:
            raise refusal_at(seat, *report.refused.values())
    no_draw = None
    if deed.offers_draw and not isinstance(deed.act, Word):
        try:
            _at_seat(tx, reply, playing.move, move=Word.PROPOSE)
        except Refusal as refusal:
            no_draw = str(refusal)
    view = view_of(tx, board, player).brief()
    is_undone = bool(no_draw or report.refused)
    # The mail about the move lists the lines too, but a player may have turned that off.
    is_listed = deed.act and player.copies != "off"
    if not (is_undone or report.replaced or (deed.conditionals and view.lines and not is_listed)):
        return None
    return view.answer(
        "board/lines",
        headline="not all was done" if is_undone else "queued",
        lines=view.lines,
        no_draw=no_draw,
        refused=report.refused,
        replaced=report.replaced,
    )


def list_or_remove(
    reply: Reply, word: str, numbers: list[int], tx: Transaction, *, has_more: bool
) -> Answer | None:
    """The numbers of the lines change as the game goes on, so they count only in a fresh reply."""
    seat = reply.seat
    tx.authenticated = seat.player
    if numbers and not reply.is_fresh:
        raise refusal_at(
            seat,
            "The board has changed since the mail that you answered, so that number may now be"
            " another line's. Answer this mail instead.",
        )
    action = playing.lines if word == "lines" else playing.unqueue
    values = {"seat": seat.board.id, "numbers": numbers}
    result = perform(tx, action, by_reply(seat.player, seat.board.id), values)
    view = view_with_same_token(tx, reply).brief()
    facts = {**result.facts, "has_more": has_more}
    return Answer(replace(result, facts=facts, view=view).notice(), seat.player)


def _require_same_board(reply: Reply, act: str | None) -> None:
    seat, board = reply.seat, reply.seat.board
    if board.set_aside_at:
        raise refusal_at(seat, set_aside_reason(board))
    # A challenge is the same one after the challenger's first move.
    is_fresh = reply.is_fresh or (act is Word.DECLINE and not board.offer)
    if not is_fresh or (act in (Word.ACCEPT, Word.REJECT) and not reply.has_same_revision):
        if board.ended_at:
            require_active(seat)
        raise refusal_at(
            seat,
            "The board has changed since the mail that you answered, so your move might now mean"
            " another one. Here is the board as it is now; answer this mail instead.",
        )


def chat(
    reply: Reply, speech: Speech, slip: NearMiss | None, tx: Transaction, *, is_answer: bool = False
) -> Answer | None:
    seat, board, view = reply.seat, reply.seat.board, view_with_same_token(tx, reply)
    is_empty = not speech.text.replace(REMOVED, "").strip()
    if is_empty or (faces_computer(seat) and board.to_move is seat):
        return view.answer("board/no_move", removed=speech.removed)
    if talk.is_repeat(tx, seat, speech):
        raise Refusal(SAME_TEXT)
    perform(tx, talking.chat, by_reply(seat.player, board.id), {"seat": board.id, "speech": speech})
    is_unheard = any(p.mail == "off" or p.is_paused for p in seat.opponents)
    has_news = speech.removed or slip or is_answer or is_unheard
    if board.to_move is seat or has_news or not (board.ended_at or seat.player.copies == "off"):
        return view.answer("board/passed_on", removed=speech.removed, slip=slip)
    return None


def view_with_same_token(tx: Transaction, reply: Reply) -> BoardView:
    """A mail that does not show the board must not turn a stale token into a fresh one."""
    view = view_of(tx, reply.seat.board, reply.seat.player)
    return view if reply.is_fresh else replace(view, token=reply.token)
