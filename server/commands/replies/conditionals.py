"""Conditional lines in a player's text, such as `if Nc6 then Bb5`. The opponent never reads one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from turnpost.games import either, fold, read_number
from turnpost.server.club.boards import move_numbers, queue, queue_reading
from turnpost.server.club.boards.positions import is_installed, position_of
from turnpost.server.club.boards.seats import own_seat
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.prose.reading import meaning_of
from turnpost.server.commands.prose.situation import Situation
from turnpost.server.commands.replies.reply import notation_of
from turnpost.server.referee import Position
from turnpost.server.store import Board, Player, Seat

#: In one mail. Each move costs several questions to the game.
_MOST_LINES, _MOST_WORDS = 20, 120
_UNQUEUE = re.compile(
    r"(?:please )?(?:unqueue(?: all| lines?)?"
    r"|(?:cancel|clear|delete|drop|remove)(?: all)?(?: my| the)? (?:conditionals?|lines?|queue))"
    r"((?:[ ,]+[0-9]+){0,100})(?:,? please)?"
)


@dataclass
class Report:
    """What has become of a reply's lines."""

    #: The reason for each line that is not queued.
    refused: dict[str, str] = field(default_factory=dict)
    replaced: list[str] = field(default_factory=list)


def require_few(lines: Sequence[str]) -> None:
    if len(lines) > _MOST_LINES or sum(len(line.split()) for line in lines) > _MOST_WORDS:
        raise Refusal(
            f"One mail may hold {_MOST_LINES} conditional lines, of {_MOST_WORDS} words in all, so"
            " nothing was done."
        )


def add_all(
    tx: Transaction, board: Board, player: Player, lines: Sequence[str], report: Report
) -> None:
    seat = own_seat(board, player)  # A swap may just have given them another.
    # Numbered moves, as in `Nc6#4 Bb5#5`, rest on each other, so they stand or fall together.
    numbered = [line for line in lines if not line.startswith("if ")]
    for line in filter(
        None, [*(line for line in lines if line not in numbered), " ".join(numbered)]
    ):
        try:
            with tx.all_or_nothing():
                plan = queue_reading.plan_in(line)
                replaced = queue_reading.add(seat, plan, partial(_in_english, tx, seat))
                report.replaced += [queue.written(seat.board, old) for old in replaced]
        except Refusal as refusal:
            report.refused[line] = str(refusal)


def _in_english(
    tx: Transaction, seat: Seat, position: Position, texts: Sequence[str], can_move: bool
) -> dict[str, str]:
    """Each text as the game reads it, so that it can say what is wrong with one that is illegal."""
    english = {}
    notation = notation_of(tx, seat, position, can_move=can_move)
    for text, mention in notation.mentions_among(texts).items():
        if mention.moves[1:]:
            raise Refusal(
                f"It could mean {either(mention.moves)}. The command queue reads only English"
                " letters, with their capitals."
            )
        is_legal = mention.moves and not mention.is_doubtful
        english[text] = mention.moves[0] if is_legal else mention.text
    return english


def request_in(text: str) -> tuple[str, list[int]] | None:
    """The word `lines`, or `unqueue` with the numbers behind it, if the text asks for that.

    A text with the word `unqueue` is never chat. Unless it is plain, it only gets the list.
    """
    rows = [fold(row).rstrip(".!") for row in text.splitlines()]
    asking = [row for row in rows if "unqueue" in row or _UNQUEUE.fullmatch(row)]
    if len(asking) == 1 and (found := _UNQUEUE.fullmatch(asking[0])):
        return "unqueue", [read_number(number) for number in re.findall("[0-9]+", found[1])]
    return ("lines", []) if asking or rows[:1] == ["lines"] else None


def without_conditionals(tx: Transaction, seat: Seat, text: str) -> str:
    """The text under a whole command is only chat, but a conditional in it is still private."""
    if seat.board.set_aside_at or not is_installed(seat.board.game):
        return text
    notation = notation_of(tx, seat, position_of(seat.board), can_move=False)
    first_for_later = move_numbers.first_for_later(seat)
    meaning = meaning_of(text, Situation(notation=notation, first_for_later=first_for_later))
    return meaning.chat_if_no if meaning.conditionals or meaning.has_unread_plan else text
