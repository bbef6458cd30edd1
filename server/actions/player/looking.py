"""Looking at boards, tables and records."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.games import Game
from turnpost.server.actions.actors import Actor
from turnpost.server.actions.declaring import Call, Field, action
from turnpost.server.actions.fields import (
    BOARD,
    MOST_IN_A_LIST,
    NAMED_PLAYER,
    PLAYER,
    look_up_board,
    many,
    read_board,
    read_board_at,
    read_userid,
    some_players,
)
from turnpost.server.actions.reading import WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import exporting, listings, seats
from turnpost.server.club.boards.events import BoardAskedFor
from turnpost.server.club.boards.listings import Page, Which
from turnpost.server.club.boards.positions import installed_only
from turnpost.server.club.competition import ratings
from turnpost.server.club.members.players import player_at_sender, timezone_of_sender
from turnpost.server.club.notifications.views import BoardView, view_for_sender, view_of
from turnpost.server.club.transaction import Transaction, budgets
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Board, Player, Status


def _filter(*choices: Which) -> Field:
    def read(words: WordReader) -> Which:
        return Which(words.take("filter")) if words.peek() in choices else Which.ACTIVE

    return Field("which", f"[{'|'.join(choices)}]", read=read)


def _look_up_views(call: Call, wanted: list[tuple[int, int | None]]) -> list[BoardView]:
    return [
        view_for_sender(call.tx, look_up_board(call, number)).after(count)
        for number, count in dict.fromkeys(wanted)
    ]


def _read_boards_or_filter(words: WordReader) -> list[int] | Which:
    if not words.more() or words.peek() in tuple(Which):
        return Which(FILTER.read(words))
    return many(read_board, "boards")(words)


def _look_up_own_boards(call: Call, wanted: list[int] | Which) -> Sequence[Board]:
    player = call.actor.player
    assert player
    if isinstance(wanted, Which):
        return listings.boards(call.tx, call.game, [player], wanted, limit=MOST_IN_A_LIST).items
    boards = [look_up_board(call, number) for number in dict.fromkeys(wanted)]
    return [seats.own_seat(board, player).board for board in boards]


def _read_one_at_most(words: WordReader) -> list[str]:
    return [read_userid(words)] if words.more() else []


FILTER = _filter(*Which)
VIEWS = Field(
    "views", "<board>[#<n>]...", read=many(read_board_at, "boards", least=1), look_up=_look_up_views
)
OWN_BOARDS = Field(
    "wanted", "[<board>...|<filter>]", read=_read_boards_or_filter, look_up=_look_up_own_boards
)
NEWEST = Field(
    "newest", "[<board>]", read=lambda words: read_board(words) if words.more() else None
)
ONE_AT_MOST = replace(some_players("[<userid>]", least=0), read=_read_one_at_most)


def _showing(title: str, views: Sequence[BoardView], total: int) -> Result:
    if len(views) == 1:
        return Result("board", view=views[0])
    facts = {"title": title, "views": views, "total": total, "stories": {}, "only": None}
    return Result("boards", facts)


def _showing_page(tx: Transaction, title: str, page: Page[Board], player: Player) -> Result:
    views = [view_for_sender(tx, board, prefer=player) for board in installed_only(page.items)]
    return _showing(title, views, page.total - (len(page.items) - len(views)))


def _board_list(tx: Transaction, game: Game | None, players: list[Player], which: Which) -> Result:
    page = listings.boards(tx, game, players, which)
    return Result("board_table", {"game": game, "players": players, "which": which, "page": page})


@action("GAME show", VIEWS, is_query=True)
def show(tx: Transaction, game: Game, views: list[BoardView]) -> Result:
    """See a board as it is now, or as it was after move n. The moves of all sides are counted."""
    return _showing(f"{game.title} boards", views, len(views))


@action("GAME show", some_players("<userid>...", least=1), FILTER, is_query=True)
def show_players(tx: Transaction, game: Game, players: list[Player], which: Which) -> Result:
    """See these players' boards, in one mail.

    You get the running boards, unless you add "inactive" for those that have ended, "all" for all
    boards, or "next" for those on which it is their turn.
    """
    page = listings.boards(tx, game, players, which, limit=MOST_IN_A_LIST)
    return _showing_page(tx, f"{game.title} boards", page, players[0])


@action("all show", NAMED_PLAYER, _filter(Which.NEXT, Which.ACTIVE), is_query=True)
def all_show(tx: Transaction, player: Player, which: Which) -> Result:
    """See a player's running boards in every game. "next" shows only those that wait for them."""
    page = listings.boards(tx, None, [player], which, limit=MOST_IN_A_LIST)
    return _showing_page(tx, f"the boards of {player.userid}", page, player)


@action("GAME showas", PLAYER, OWN_BOARDS)
def showas(tx: Transaction, actor: Actor, player: Player, wanted: Sequence[Board]) -> Result:
    """Get each of your boards in a mail of its own, with its latest chat, ready for your reply.

    Name the boards by number, or give a filter: "active" for the running ones, "inactive" for those
    that have ended, "all" for all boards, or "next" for those on which it is your turn. The mails
    go to your own addresses.
    """
    budgets.spend_on_costly_action(tx, player, len(wanted))  # Its cost depends on what was found.
    tx.events += [BoardAskedFor(board, player) for board in wanted]
    if wanted and actor.is_private:
        return Result()
    return Result("shown_as", {"player": player, "count": len(wanted)})


@action("GAME games", some_players("[<userid>...]", least=0), FILTER, is_query=True)
def games_(tx: Transaction, game: Game, players: list[Player], which: Which) -> Result:
    """List everyone's boards in a table, or only the boards of these players.

    You get the running boards, unless you add "inactive" for those that have ended, "all" for all
    boards, or "next" for those on which it is their turn.
    """
    return _board_list(tx, game, players, which)


@action("all games", NAMED_PLAYER, FILTER, is_query=True)
def all_games(tx: Transaction, player: Player, which: Which) -> Result:
    """List a player's boards in every game, in a table."""
    return _board_list(tx, None, [player], which)


@action("GAME standings", is_query=True)
def standings(tx: Transaction, game: Game) -> Result:
    """See each player's wins, losses and draws. Boards against the computer do not count."""
    return Result("standings", {"game": game, "leagues": ratings.leagues(tx, game, by="wins")})


@action("GAME ratings", is_query=True)
def ratings_(tx: Transaction, game: Game) -> Result:
    """See the players' ratings, which follow the Glicko-2 system.

    A board is not rated if it is cancelled, was started with -unrated, or is against the computer,
    yourself, or a player at your own address.
    """
    leagues = ratings.leagues(tx, game, by="rating")
    own = ratings.own_lines(tx, game, player_at_sender(tx))
    return Result("ratings", {"game": game, "leagues": leagues, "own": own})


@action("GAME history", ONE_AT_MOST, is_query=True)
def history(tx: Transaction, game: Game, players: list[Player]) -> Result:
    """List the finished boards, with the changes that they made to the ratings."""
    page = listings.boards(tx, game, players, Status.FINISHED)
    facts = {"game": game, "players": players, "page": page, "timezone": timezone_of_sender(tx)}
    return Result("history", facts)


@action("GAME export", BOARD, is_query=True)
def export(tx: Transaction, actor: Actor, board: Board) -> Result:
    """Get a board's record as an attachment.

    The admin of any Turnpost server can import the record. Some games add a file that other
    programs open, such as PGN. While a game with secrets is running, the record holds only what you
    may see. Once a game with dice has ended, the record holds the seed from which they were rolled.
    """
    view = view_of(tx, board, actor.player) if actor.is_private else view_for_sender(tx, board)
    own = exporting.in_own_format(tx, board, view.viewer)
    found = [exporting.as_json(tx, board, view.viewer), *([own] if own else [])]
    files = {exporting.name_of(board, file): file.text for file in found}
    return Result("export", {"view": view, "suffix": own and own.suffix}, files=files)


@action("GAME export", NAMED_PLAYER, NEWEST, is_query=True)
def export_all(tx: Transaction, game: Game, player: Player, newest: int | None) -> Result:
    """Get all of a player's running and finished boards, in one file.

    The file is a zip archive if the game's format holds only one board. If there are too many
    boards, you get the newest, and the answer gives the board number to add for the rest. In a mail
    of several commands, put this command first.
    """
    if tx.holds_lock:
        raise Refusal("An export of many boards must come before any command that changes things.")
    found = exporting.games_of(tx, game, player, newest)
    if not found.files:
        raise Refusal(f"There is no such board of {game.title} with {player.userid} to export.")
    facts = {"game": game, "player": player, "found": found}
    return Result("export_all", facts, files=exporting.packed(game, player, found))
