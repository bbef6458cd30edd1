"""Looking."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.games import Game
from turnpost.server import referee
from turnpost.server.club.boards import listings, records, seats
from turnpost.server.club.boards.events import BoardAskedFor
from turnpost.server.club.boards.listings import Page, Which
from turnpost.server.club.boards.positions import installed_only
from turnpost.server.club.competition import ratings
from turnpost.server.club.telling.post import Answer, answer
from turnpost.server.club.telling.views import BoardView, view_for_sender
from turnpost.server.club.transaction import Transaction, budgets
from turnpost.server.commands import slots
from turnpost.server.commands.grammar import Call, Slot, Words, command
from turnpost.server.commands.slots import BOARD, MOST_IN_A_LIST, PLAYER, SOMEONE
from turnpost.server.outgoing.notices import render
from turnpost.server.store import Board, Player, Status

_ANY_FILTER = slots.which(*Which, default=Which.ACTIVE)


def _look_up_views(
    tx: Transaction, call: Call, wanted: list[tuple[int, int | None]]
) -> list[BoardView]:
    return [
        view_for_sender(tx, slots.look_up_board(tx, call, number)).after(count)
        for number, count in dict.fromkeys(wanted)
    ]


def _showing(title: str, views: Sequence[BoardView], total: int) -> Answer:
    if len(views) == 1:
        return views[0].answer()
    return answer("boards", title=title, views=views, total=total, stories={}, only=None)


def _showing_page(tx: Transaction, title: str, page: Page[Board], player: Player) -> Answer:
    views = [view_for_sender(tx, board, prefer=player) for board in installed_only(page.items)]
    return _showing(title, views, page.total - (len(page.items) - len(views)))


@command(
    "GAME show",
    Slot(
        "views",
        "<board>[#<n>]...",
        slots.many(slots.read_board_at, "boards", least=1),
        _look_up_views,
    ),
    is_query=True,
)
def show(tx: Transaction, game: Game, views: list[BoardView]) -> Answer:
    """A board as it is now, or after move n."""
    return _showing(f"{game.title} boards", views, len(views))


@command("GAME show", slots.some_players("<userid>...", least=1), _ANY_FILTER, is_query=True)
def show_players(tx: Transaction, game: Game, players: list[Player], which: Which) -> Answer:
    """Those players' boards, in one mail. next means those that wait for them."""
    page = listings.boards(tx, game, players, which, limit=MOST_IN_A_LIST)
    return _showing_page(tx, f"{game.title} boards", page, players[0])


@command(
    "all show", SOMEONE, slots.which(Which.NEXT, Which.ACTIVE, default=Which.ACTIVE), is_query=True
)
def all_show(tx: Transaction, player: Player, which: Which) -> Answer:
    """A player's boards in every game, in one mail."""
    page = listings.boards(tx, None, [player], which, limit=MOST_IN_A_LIST)
    return _showing_page(tx, f"the boards of {player.userid}", page, player)


def _read_boards_or_filter(words: Words) -> list[int] | Which:
    if not words.more() or words.peek() in tuple(Which):
        return Which(_ANY_FILTER.read(words))
    return slots.many(slots.read_board, "boards")(words)


def _look_up_boards(tx: Transaction, call: Call, wanted: list[int] | Which) -> list[Board] | Which:
    if isinstance(wanted, Which):
        return wanted
    return [slots.look_up_board(tx, call, number) for number in dict.fromkeys(wanted)]


@command(
    "GAME showas",
    PLAYER,
    Slot("wanted", "[<board>...|<filter>]", _read_boards_or_filter, _look_up_boards),
)
def showas(
    tx: Transaction, game: Game, player: Player, wanted: list[Board] | Which
) -> Answer | None:
    """Your boards with their latest chat, one mail each, ready to answer.

    The filter is active, inactive, all or next. The mails go to your own addresses.
    """
    boards: Sequence[Board]
    if isinstance(wanted, Which):
        boards = listings.boards(tx, game, [player], wanted, limit=MOST_IN_A_LIST).items
    else:
        boards = [seats.own_seat(board, player).board for board in wanted]
    budgets.spend_on_asking(tx, player.userid, len(boards))
    tx.events += [BoardAskedFor(board, player) for board in boards]
    if boards and tx.sender.is_from_own_address(player):
        return None
    return answer("shown_as", player=player, count=len(boards))


@command("GAME games", slots.some_players("[<userid>...]", least=0), _ANY_FILTER, is_query=True)
def games_(tx: Transaction, game: Game, players: list[Player], which: Which) -> Answer:
    """A table of boards: everyone's, or those players'. next means those that wait for them."""
    page = listings.boards(tx, game, players, which)
    return answer("board_table", game=game, players=players, which=which, page=page)


@command("all games", SOMEONE, _ANY_FILTER, is_query=True)
def all_games(tx: Transaction, player: Player, which: Which) -> Answer:
    """A table of a player's boards in every game."""
    page = listings.boards(tx, None, [player], which)
    return answer("board_table", game=None, players=[player], which=which, page=page)


@command("GAME standings", is_query=True)
def standings(tx: Transaction, game: Game) -> Answer:
    """Wins, losses and draws between people."""
    return answer("standings", game=game, leagues=ratings.leagues(tx, game, by="wins"))


@command("GAME ratings", is_query=True)
def ratings_(tx: Transaction, game: Game) -> Answer:
    """The Glicko-2 ratings.

    A board is not rated if it is cancelled, was started with -unrated, or is against the computer,
    yourself, or a player at your own address.
    """
    return answer("ratings", game=game, leagues=ratings.leagues(tx, game, by="rating"))


def _read_one_at_most(words: Words) -> list[str]:
    return [slots.read_userid(words)] if words.more() else []


@command(
    "GAME history",
    replace(slots.some_players("[<userid>]", least=0), read=_read_one_at_most),
    is_query=True,
)
def history(tx: Transaction, game: Game, players: list[Player]) -> Answer:
    """Finished boards, with their rating changes."""
    page = listings.boards(tx, game, players, Status.FINISHED)
    return answer("history", game=game, players=players, page=page)


@command("GAME export", BOARD, is_query=True)
def export(tx: Transaction, board: Board) -> Answer:
    """A board's record as an attachment, which the admin of any Turnpost server can import.

    A game may add its own format, as chess adds PGN. While a game with secrets runs, the record
    holds only what you may see. Once a game with dice has ended, it holds their seed.
    """
    view, name = view_for_sender(tx, board), f"{board.game}-{board.id}"
    record = records.export(board, view.viewer)
    own = referee.record_file(view.game, record)
    files = (f"{name}.json", record, *((f"{name}.{own[0]}", own[1]) if own else ()))
    return Answer(replace(render("export", view=view, suffix=own and own[0]), attachment=files))
