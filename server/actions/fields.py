"""The fields that several actions share: how each is read, and looked up."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from turnpost.games import read_number
from turnpost.server.actions.actors import Proof
from turnpost.server.actions.declaring import Call, Field
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.club.boards import seats
from turnpost.server.club.boards.listings import Which
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.boards.private_lines import without_private_lines
from turnpost.server.club.members import players
from turnpost.server.club.members.speech import SILENCE, Speech
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.addresses import read_address
from turnpost.server.outgoing.phrases import ordinal
from turnpost.server.store import Board, Player, Seat

MOST_IN_A_LIST = 20
_BOARD = re.compile(r"#?([0-9]+)(?:#([0-9]+))?")


def many(
    read: Callable[[WordReader], Any], what: str, *, least: int = 0, stop: tuple[str, ...] = ()
) -> Callable[[WordReader], list[Any]]:
    """Read as many as there are, up to one of the `stop` words."""

    def read_all(words: WordReader) -> list[Any]:
        found: list[Any] = []
        while len(found) < least or (words.more() and words.peek() not in stop):
            if len(found) == MOST_IN_A_LIST:
                raise UsageError(f"One command takes at most {MOST_IN_A_LIST} {what}.")
            found.append(read(words))
        return found

    return read_all


def read_userid(words: WordReader, what: str = "userid") -> str:
    userid = words.take(what).removesuffix(",")
    if not players.USERID.fullmatch(userid):
        raise UsageError(f"The {what} cannot be right. {players.USERID_RULE}")
    words.userids.append(userid)
    return userid


def nth_userid(index: int, of: int, what: str = "userid") -> str:
    """How a refusal names a userid that it must not repeat."""
    if of == 1:
        return what
    return f"{ordinal(index + 1)} {what}" if index < 6 else f"{what} in place {index + 1}"


def some_players(usage: str, *, least: int, what: str = "userid") -> Field:
    def look_up(call: Call, userids: list[str]) -> list[Player]:
        return [
            players.known_player(call.tx, userid, nth_userid(index, len(userids), what))
            for index, userid in enumerate(userids)
        ]

    read = many(read_userid, "userids", least=least, stop=tuple(Which))
    return Field("players", usage, "The players' userids", read, look_up)


def read_email(words: WordReader) -> str:
    if email := read_address(words.take("address")):
        return email
    raise UsageError("That is not a mail address, such as bob@example.org.")


def read_count(words: WordReader) -> int:
    if not re.fullmatch("[0-9]+", words.peek()):
        raise UsageError("A whole number must be given, such as 7.")
    return read_number(words.take("number"))


def read_board_at(words: WordReader) -> tuple[int, int | None]:
    """`12`, `#12` or `12#7`: a board, and perhaps a move of it."""
    if not (match := _BOARD.fullmatch(words.take("board number").removesuffix(","))):
        raise UsageError("A board number must be given, as in 12 or #12.")
    return read_number(match[1]), read_number(match[2]) if match[2] else None


def read_board(words: WordReader) -> int:
    number, move = read_board_at(words)
    if move is not None:
        raise UsageError("This command takes a board number with no move number after it.")
    return number


def look_up_board(call: Call, number: int) -> Board:
    board = seats.known_board(call.tx, number)
    if call.game and call.game.name != game_of(board).name:
        right = call.action.usage_for(board.game)
        raise Refusal(
            f"Board {board.id} is a game of {board.game}, not of {call.game.name}.",
            send=re.sub(r"<board>(\[#<n>\])?(\.\.\.)?", str(board.id), right),
        )
    return board


def _look_up_seat(call: Call, number: int) -> Seat:
    assert call.actor.player
    if call.actor.only_board not in (None, number):
        raise Refusal(f"That reply or link is good only for board {call.actor.only_board}.")
    return seats.own_seat(look_up_board(call, number), call.actor.player)


def _look_up_speech(call: Call, speech: Speech | None) -> Speech:
    if speech is None:
        return SILENCE
    assert call.actor.player
    if SEAT in call.action.fields:  # At a board the rules do this, and note it in its log.
        return speech
    return without_private_lines(call.tx, call.actor.player, speech)


#: The actor, who must be a player.
PLAYER = Field(
    "player",
    "",
    read=lambda words: None,
    look_up=lambda call, _: call.actor.player,
    needs=Proof.SESSION,
)
#: The same, for what a stolen cookie must not be able to do.
PLAYER_WITH_PASSWORD = replace(PLAYER, needs=Proof.PASSWORD)
BOARD = Field("board", "<board>", "The board's number", read_board, look_up_board)
#: The actor's own place at a board.
SEAT = replace(BOARD, name="seat", look_up=_look_up_seat, needs=Proof.TOKEN)
NAMED_PLAYER = Field(
    "player",
    "<userid>",
    "The userid",
    read_userid,
    lambda call, userid: players.known_player(call.tx, userid),
)
OTHER = Field(
    "other",
    "<other>",
    "The other player's userid",
    lambda words: read_userid(words, "other player's userid"),
    lambda call, userid: players.known_player(call.tx, userid, "other userid"),
)
#: The list fills as the other fields read on, since options may stand anywhere.
OPTIONS = Field("options", "[-options]", "Options, such as -unrated", lambda words: words.options)
#: The actor's own words, as a `Speech`. They are no part of a line: a mail has them in its body.
SPEECH = Field("speech", "", "Your text", look_up=_look_up_speech)
#: Nor is this: a function that queues a reply's conditionals, before any answer to its move.
ADD_LINES = Field("add_lines", "")
