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
from turnpost.server.club.transaction import budgets
from turnpost.server.club.transaction.visit import Visit
from turnpost.server.commands import slots
from turnpost.server.commands.grammar import Call, Slot, Words, command
from turnpost.server.commands.slots import BOARD, MOST_IN_A_LIST, PLAYER, SOMEONE
from turnpost.server.outgoing.notices import render
from turnpost.server.store import Board, Player, Status

_ANY_FILTER = slots.which(*Which, default=Which.ACTIVE)


def _look_up_views(
    visit: Visit, call: Call, wanted: list[tuple[int, int | None]]
) -> list[BoardView]:
    return [
        view_for_sender(visit, slots.look_up_board(visit, call, number)).after(count)
        for number, count in dict.fromkeys(wanted)
    ]


def _showing(title: str, views: Sequence[BoardView], total: int) -> Answer:
    if len(views) == 1:
        return views[0].answer()
    return answer("boards", title=title, views=views, total=total, stories={}, only=None)


def _showing_page(visit: Visit, title: str, page: Page[Board], player: Player) -> Answer:
    views = [view_for_sender(visit, board, prefer=player) for board in installed_only(page.items)]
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
def show(visit: Visit, game: Game, views: list[BoardView]) -> Answer:
    """A board as it is now, or after move n."""
    return _showing(f"{game.title} boards", views, len(views))


@command("GAME show", slots.some_players("<userid>...", least=1), _ANY_FILTER, is_query=True)
def show_players(visit: Visit, game: Game, players: list[Player], which: Which) -> Answer:
    """Those players' boards, in one mail. next means those that wait for them."""
    page = listings.boards(visit, game, players, which, limit=MOST_IN_A_LIST)
    return _showing_page(visit, f"{game.title} boards", page, players[0])


@command(
    "all show", SOMEONE, slots.which(Which.NEXT, Which.ACTIVE, default=Which.ACTIVE), is_query=True
)
def all_show(visit: Visit, player: Player, which: Which) -> Answer:
    """A player's boards in every game, in one mail."""
    page = listings.boards(visit, None, [player], which, limit=MOST_IN_A_LIST)
    return _showing_page(visit, f"the boards of {player.userid}", page, player)


def _read_boards_or_filter(words: Words) -> list[int] | Which:
    if not words.more() or words.peek() in tuple(Which):
        return Which(_ANY_FILTER.read(words))
    return slots.many(slots.read_board, "boards")(words)


def _look_up_boards(visit: Visit, call: Call, wanted: list[int] | Which) -> list[Board] | Which:
    if isinstance(wanted, Which):
        return wanted
    return [slots.look_up_board(visit, call, number) for number in dict.fromkeys(wanted)]


@command(
    "GAME showas",
    PLAYER,
    Slot("wanted", "[<board>...|<filter>]", _read_boards_or_filter, _look_up_boards),
)
def showas(visit: Visit, game: Game, player: Player, wanted: list[Board] | Which) -> Answer | None:
    """Your boards with their latest chat, one mail each, ready to answer.

    The filter is active, inactive, all or next. The mails go to your own addresses.
    """
    boards: Sequence[Board]
    if isinstance(wanted, Which):
        boards = listings.boards(visit, game, [player], wanted, limit=MOST_IN_A_LIST).items
    else:
        boards = [seats.own_seat(board, player).board for board in wanted]
    budgets.spend_on_asking(visit, player.userid, len(boards))
    visit.events += [BoardAskedFor(board, player) for board in boards]
    if boards and visit.sender.is_at_home(player):
        return None
    return answer("shown_as", player=player, count=len(boards))


@command("GAME games", slots.some_players("[<userid>...]", least=0), _ANY_FILTER, is_query=True)
def games_(visit: Visit, game: Game, players: list[Player], which: Which) -> Answer:
    """A table of boards: everyone's, or those players'. next means those that wait for them."""
    page = listings.boards(visit, game, players, which)
    return answer("board_table", game=game, players=players, which=which, page=page)


@command("all games", SOMEONE, _ANY_FILTER, is_query=True)
def all_games(visit: Visit, player: Player, which: Which) -> Answer:
    """A table of a player's boards in every game."""
    page = listings.boards(visit, None, [player], which)
    return answer("board_table", game=None, players=[player], which=which, page=page)


@command("GAME standings", is_query=True)
def standings(visit: Visit, game: Game) -> Answer:
    """Wins, losses and draws between people."""
    return answer("standings", game=game, leagues=ratings.leagues(visit, game, by="wins"))


@command("GAME ratings", is_query=True)
def ratings_(visit: Visit, game: Game) -> Answer:
    """The Glicko-2 ratings.

    A board is not rated if it is cancelled, was started with -unrated, or is against the computer,
    yourself, or a player at your own address.
    """
    return answer("ratings", game=game, leagues=ratings.leagues(visit, game, by="rating"))


def _read_one_at_most(words: Words) -> list[str]:
    return [slots.read_userid(words)] if words.more() else []


@command(
    "GAME history",
    replace(slots.some_players("[<userid>]", least=0), read=_read_one_at_most),
    is_query=True,
)
def history(visit: Visit, game: Game, players: list[Player]) -> Answer:
    """Finished boards, with their rating changes."""
    page = listings.boards(visit, game, players, Status.FINISHED)
    return answer("history", game=game, players=players, page=page)


@command("GAME export", BOARD, is_query=True)
def export(visit: Visit, board: Board) -> Answer:
    """A board's record as an attachment, which the admin of any Turnpost server can import.

    A game may add its own format, as chess adds PGN. While a game with secrets runs, the record
    holds only what you may see. Once a game with dice has ended, it holds their seed.
    """
    view, name = view_for_sender(visit, board), f"{board.game}-{board.id}"
    record = records.export(board, view.sight)
    own = referee.record_file(view.game, record)
    files = (f"{name}.json", record, *((f"{name}.{own[0]}", own[1]) if own else ()))
    return Answer(replace(render("export", view=view, suffix=own and own[0]), attachment=files))
