"""What a reply to one of our mails can do with no command: move, chat, confirm, accept."""

from collections.abc import Sequence

from turnpost.games import fold
from turnpost.server.club import accounts, invitations, moves, players, talk
from turnpost.server.club.post import reply, reply_with
from turnpost.server.club.refusal import Refusal
from turnpost.server.club.seats import refusal_at
from turnpost.server.club.views import BoardView, news
from turnpost.server.club.visit import Visit
from turnpost.server.commands.lines import NearMiss
from turnpost.server.outgoing.notices import render
from turnpost.server.store import Address, Seat, Standing
from turnpost.server.tokens import Token

# "No thanks" is an answer to an invitation, but not a userid and a password.
_SMALL_TALK = frozenset(
    "dear go good great hello hey hi i'm let's many maybe nice no not ok okay please remove see"
    " sorry sounds stop sure thank thanks unsubscribe what who why will yes".split()
)


def move(visit: Visit, seat: Seat, token: Token, move: str, text: str) -> None:
    board = seat.board
    if token.numbers[2] != board.revision:
        raise refusal_at(
            seat,
            "The board has changed since the mail that you answered, so your move might now mean"
            " another one. Here is the board as it is now; answer this mail instead.",
        )
    with visit.all_or_nothing():
        moves.play(visit, seat, move, *talk.say_with_move(visit, seat, text))
    visit.authenticated = True


def chat(visit: Visit, seat: Seat, text: str, near_misses: Sequence[NearMiss]) -> None:
    """A reply to a board's mail with no move in it."""
    items = [news("nothing_played"), *(news("near_miss", miss=miss) for miss in near_misses)]
    if text:
        try:
            with visit.all_or_nothing():
                talk.chat(visit, seat, text)
            items.append(news("passed_on", to=seat.opponent.player))
        except Refusal as refusal:
            items.append(news("not_said", reason=str(refusal)))
    notice = BoardView(visit, seat.board, seat.player).notice(
        "board", *items, says="nothing played"
    )
    reply_with(visit, notice, player=seat.player, board=seat.board)


def no_command(visit: Visit, had_token: bool, is_old_subject: bool) -> None:
    reply(visit, "no_command", had_token=had_token, is_old_subject=is_old_subject)


def confirm_address(visit: Visit, address: Address) -> None:
    player = address.player
    is_new = player.standing is Standing.PENDING
    accounts.confirm_address(visit, address)
    notice = render("welcome" if is_new else "address_confirmed", player=player)
    reply_with(visit, notice, player=player)


def read_login(line: str) -> tuple[str, str] | None:
    words = line.rstrip(". ").split(maxsplit=2)
    if len(words) != 2 or "<password>" in line or fold(words[0]).rstrip(",!") in _SMALL_TALK:
        return None
    return fold(words[0]), words[1]


def take_invitation(visit: Visit, token: Token, login: tuple[str, str] | None) -> None:
    invitation = invitations.standing_invitation(visit, token)
    if login is None:
        raise Refusal(
            "To take up the invitation, reply with two words as the first line: a userid of your"
            " choice, and a password. If you would rather not play, there is nothing to do."
        )
    userid, password = login
    known = players.find_player(visit, userid) if players.USERID.fullmatch(userid) else None
    is_theirs = known is not None and visit.sender.is_at_home(known)
    guest = players.authenticate(visit, userid, password) if is_theirs else None
    with visit.all_or_nothing():
        if guest is None:
            guest = invitations.sign_up_guest(visit, invitation, userid, password)
            reply_with(visit, render("welcome", player=guest), player=guest)
        invitations.take_up(visit, invitation, guest)
