"""What a request asks for. A `Refusal` from here becomes a 404 that gives its reason."""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import parse_qsl

from starlette.requests import Request

from turnpost import games
from turnpost.games import Game, UnknownGame, fold
from turnpost.games.registry import for_examples
from turnpost.server.club.boards import seat_tokens, seats
from turnpost.server.club.members.players import USERID, USERID_RULE
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.addresses import read_address
from turnpost.server.identity.tokens import Purpose, whole_token
from turnpost.server.store import Board, Seat

_NUMBER = re.compile(r"[0-9]{1,9}")
LONG_PAGE = 50


def board_in(tx: Transaction, request: Request) -> Board:
    number = request.path_params["number"]
    if not _NUMBER.fullmatch(number):
        raise Refusal("A board is known by its number, as in /boards/1.")
    return seats.known_board(tx, int(number))


def game_named(name: str) -> Game:
    try:
        return games.find(name)
    except UnknownGame as error:
        raise Refusal(str(error)) from None


def is_play_link(request: Request) -> bool:
    return "token" in request.path_params


def seat_in(tx: Transaction, request: Request) -> Seat:
    if token := whole_token(request.path_params["token"], Purpose.PLAY):
        if seat := seat_tokens.seat_for(tx, token):
            return seat
        if seat_tokens.is_of_another_game(tx, token):
            raise Refusal(
                "This play link does not work, so nothing was played. It is not for any game that"
                " this server has now. Unless it was mistyped, the club has been restored from a"
                " backup that is older than that game. Ask for your boards by mail."
            )
    raise Refusal(
        "This play link does not work, so nothing was played. Perhaps it was cut short, or your"
        " password or address has changed since it was sent. Use the link in the board's latest"
        " mail, or ask for the board by mail to get a new one."
    )


def number_in(request: Request, name: str) -> int | None:
    """The number in `?name=`, if there is one."""
    text = request.query_params.get(name)
    if text is not None and not _NUMBER.fullmatch(text):
        raise Refusal(f"After ?{name}= comes a number.")
    return None if text is None else int(text)


def form_in(request: Request) -> dict[str, str]:
    return dict(parse_qsl(request.state.body.decode(errors="replace"), keep_blank_values=True))


def userid_in(text: str, what: str = "userid") -> str:
    userid = fold(text).removeprefix("@").rstrip(".,")
    if not USERID.fullmatch(userid):
        raise Refusal(f"The {what} {'cannot be right' if userid else 'is missing'}. {USERID_RULE}")
    return userid


def address_in(text: str) -> str:
    if email := read_address(unicodedata.normalize("NFKC", text)):
        return email
    raise Refusal("That is not a mail address, such as alice@example.org.")


@dataclass(frozen=True)
class Paging:
    """Which page of a list is asked for, by `?name=`."""

    name: str
    number: int
    size: int

    @property
    def skip(self) -> int:
        return (self.number - 1) * self.size


def paging_in(request: Request, name: str, size: int = 12) -> Paging:
    return Paging(name, number_in(request, name) or 1, size)


def game_in(request: Request) -> Game:
    """The game that a form or its page's address names, or else the club's usual example."""
    name = form_in(request).get("game") or request.query_params.get("game")
    return game_named(name) if name else for_examples()
