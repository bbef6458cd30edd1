"""The kinds of word that commands take: how each is read, looked up and authenticated."""

import re
from collections.abc import Callable
from typing import Any

from turnpost import games
from turnpost.games import Game, UnknownGame, read_number
from turnpost.server.club.boards import seats
from turnpost.server.club.boards.listings import Which
from turnpost.server.club.boards.positions import game_of
from turnpost.server.club.competition import tournaments
from turnpost.server.club.members import players
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.passwords import normalised
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.grammar import Call, Slot, UsageError, Words
from turnpost.server.identity.addresses import read_address
from turnpost.server.outgoing.phrases import ordinal
from turnpost.server.store import Board, Player, Seat, Tournament

MOST_IN_A_LIST = 20
_BOARD = re.compile(r"#?([0-9]+)(?:#([0-9]+))?")


def read_userid(words: Words, what: str = "userid") -> str:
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


def many(
    read: Callable[[Words], Any], what: str, *, least: int = 0, stop: tuple[str, ...] = ()
) -> Callable[[Words], list[Any]]:
    """Read as many as there are, up to one of the `stop` words."""

    def read_all(words: Words) -> list[Any]:
        found: list[Any] = []
        while len(found) < least or (words.more() and words.peek() not in stop):
            if len(found) == MOST_IN_A_LIST:
                raise UsageError(f"One command takes at most {MOST_IN_A_LIST} {what}.")
            found.append(read(words))
        return found

    return read_all


def password(name: str, usage: str, what: str) -> Slot:
    return Slot(name, usage, lambda words: words.take_password(what))


def _read_login(words: Words) -> tuple[str, str]:
    return read_userid(words), normalised(words.take_password("password"))


def _log_in(tx: Transaction, call: Call, login: tuple[str, str]) -> Player:
    return players.authenticate(tx, *login)


def read_board_at(words: Words) -> tuple[int, int | None]:
    """`12`, `#12` or `12#7`: a board, and perhaps a move of it."""
    if not (match := _BOARD.fullmatch(words.take("board number").removesuffix(","))):
        raise UsageError("A board number must follow the command, as in 12 or #12.")
    return read_number(match[1]), read_number(match[2]) if match[2] else None


def read_board(words: Words) -> int:
    number, move = read_board_at(words)
    if move is not None:
        raise UsageError("This command takes a board number with no move number after it.")
    return number


def look_up_board(tx: Transaction, call: Call, number: int) -> Board:
    board = seats.known_board(tx, number)
    if call.game and call.game.name != game_of(board).name:
        right = call.command.usage_for(board.game)
        raise Refusal(
            f"Board {board.id} is a game of {board.game}, not of {call.game.name}.",
            send=re.sub(r"<board>(\[#<n>\])?(\.\.\.)?", str(board.id), right),
        )
    return board


def _look_up_seat(tx: Transaction, call: Call, value: tuple[int, tuple[str, str]]) -> Seat:
    board = look_up_board(tx, call, value[0])
    try:
        player = _log_in(tx, call, value[1])
    except Refusal as refusal:
        # At a player's own address the refusal brings the board, so that a reply can move.
        if any(map(tx.sender.is_from_own_address, board.players)):
            refusal.board = board
            refusal.player = next((p for p in board.players if p.userid == value[1][0]), None)
        raise
    return seats.own_seat(board, player)


def _read_rest(words: Words) -> str:
    first = words.take_move()
    return " ".join([first, *(words.take_move() for _ in list(words.left))])


def some_players(usage: str, *, least: int, what: str = "userid") -> Slot:
    def look_up(tx: Transaction, call: Call, userids: list[str]) -> list[Player]:
        return [
            players.known_player(tx, userid, nth_userid(index, len(userids), what))
            for index, userid in enumerate(userids)
        ]

    return Slot(
        "players", usage, many(read_userid, "userids", least=least, stop=tuple(Which)), look_up
    )


def which(*choices: Which, default: Which) -> Slot:
    def read(words: Words) -> Which:
        return Which(words.take("filter")) if words.peek() in choices else default

    return Slot("which", f"[{'|'.join(choices)}]", read)


def _read_email(words: Words) -> str:
    if email := read_address(words.take("address")):
        return email
    raise UsageError("A mail address, such as bob@example.org, must follow the password.")


def _read_game(words: Words) -> str:
    try:
        return games.find(words.take("game")).name
    except UnknownGame as error:
        raise UsageError(str(error)) from None


def _look_up_games(tx: Transaction, call: Call, names: list[str]) -> list[Game]:
    return [games.find(name) for name in dict.fromkeys(names)]


def _look_up_tournament(tx: Transaction, call: Call, name: str) -> Tournament:
    assert call.game
    return tournaments.known_tournament(tx, call.game, name)


def _read_name(words: Words) -> str:
    name = words.take("tournament's name")
    if not tournaments.NAME.fullmatch(name):
        raise UsageError("A tournament's name is one word of 2 to 32 from a-z, 0-9, _ . and -.")
    return name


PLAYER = Slot("player", "<userid> <password>", _read_login, _log_in)
SOMEONE = Slot(
    "player", "<userid>", read_userid, lambda tx, _, userid: players.known_player(tx, userid)
)
OTHER = Slot(
    "other",
    "<other>",
    lambda words: read_userid(words, "other player's userid"),
    lambda tx, _, userid: players.known_player(tx, userid, "last word"),
)
NEW_PASSWORD = password("password", "<new-password>", "new password")
BOARD = Slot("board", "<board>", read_board, look_up_board)
SEAT = Slot(
    "seat",
    "<board> <userid> <password>",
    lambda words: (read_board(words), _read_login(words)),
    _look_up_seat,
)
MOVE = Slot("move", "<move>", _read_rest)
#: The list fills as the other slots read on, since options may stand anywhere.
OPTIONS = Slot("options", "[-options]", lambda words: words.options)
EMAIL = Slot("email", "<address>", _read_email)
EMAILS = Slot("emails", "[<address>...]", many(_read_email, "addresses"))
GAMES = Slot("named", "[GAME...]", many(_read_game, "games"), _look_up_games)
TOURNAMENT = Slot("tournament", "<name>", _read_name, _look_up_tournament)
NEW_NAME = Slot("name", "<name>", _read_name)
