"""Finding a game."""

from turnpost.games import Game
from turnpost.games.interface import table_sizes
from turnpost.server.actions.actors import Actor
from turnpost.server.actions.declaring import Call, Field, action
from turnpost.server.actions.fields import (
    BOARD,
    OPTIONS,
    PLAYER,
    SEAT,
    SPEECH,
    nth_userid,
    read_email,
    read_userid,
)
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import challenges, listings
from turnpost.server.club.boards.options import as_asked_for, split_options, who_plays
from turnpost.server.club.boards.positions import require_offered
from turnpost.server.club.members import invitations, players
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.notifications.views import view_for_sender
from turnpost.server.club.transaction import Transaction
from turnpost.server.store import Board, Player, Seat, Status


def _read_table(words: WordReader) -> list[str]:
    assert words.game
    sizes, userids = table_sizes(words.game), list[str]()
    while len(userids) < 2 or (words.more() and len(userids) < sizes[-1]):
        userids.append(read_userid(words, nth_userid(len(userids), of=sizes[-1])))
    words.require_end(f"{who_plays(words.game)} This line has more words than that.")
    if len(userids) not in sizes:
        raise UsageError(f"{who_plays(words.game)} This line has fewer words than that.")
    return userids


def _look_up_table(call: Call, userids: list[str]) -> list[Player | None]:
    return [
        None
        if userid == players.ANYONE
        else players.player_who_can_play(call.tx, userid, nth_userid(side, len(userids)))
        for side, userid in enumerate(userids)
    ]


TABLE = Field("table", "<userid1> <userid2>", "The players' userids", _read_table, _look_up_table)
EMAIL = Field("email", "<address>", "Your friend's address", read_email)


@action("GAME challenge", OPTIONS, TABLE, cost=1)
def challenge(
    tx: Transaction, actor: Actor, game: Game, options: list[str], table: list[Player | None]
) -> Result:
    """Start a board between the players that you name. The first of them moves first.

    To play the computer, name computer, computer-medium or computer-easy as a player. To post an
    open challenge for 30 days, write "anyone" in place of a userid, and send the mail from your own
    address. A game for more than two players takes more userids.

    A game's help lists its own options, and those below work in every game. -unrated keeps the
    board out of the ratings. -random draws the sides by lot, once all seats are taken. -swap lets
    the second player take over the first move, in a game for two with no dice or secrets. Some
    games have that rule unless you say -noswap.

    Times are in days, and 0 means no limit. -forfeittime=21 is the time for one move, -nagtime=7 is
    the time until a reminder, and -totaltime=0 is the time for all of a player's moves. These
    values are the defaults.

    In place of -totaltime, -control=10/50 gives each player fifty days for every ten moves, and
    they keep what they do not use. With either option, -increment=1 adds a day after each move.
    With -control or -increment, one move may take all the time that you have, unless you also give
    -forfeittime.
    """
    require_offered(game)
    words = as_asked_for(game, options, len(table))
    return Result(leads_to=challenges.challenge(tx, game, words, table, actor.player))


@action("GAME open", is_query=True)
def open_(tx: Transaction, game: Game) -> Result:
    """List the open challenges, which any player may join."""
    return Result("open", {"game": game, "page": listings.boards(tx, game, which=Status.OPEN)})


@action("GAME join", BOARD, PLAYER)
def join(tx: Transaction, board: Board, player: Player) -> Result:
    """Take an open challenge."""
    if challenges.has_joined(board, player):
        return Result("board", view=view_for_sender(tx, board, prefer=player), leads_to=board)
    challenges.join(tx, board, player)
    return Result(leads_to=board)


@action("GAME rematch", SEAT, cost=1)
def rematch(tx: Transaction, seat: Seat) -> Result:
    """After a game, play it again with the sides changed. You can also just reply "rematch".

    If both players ask for a rematch, only one board starts.
    """
    if running := challenges.running_rematch(tx, seat):
        view = view_for_sender(tx, running, prefer=seat.player)
        return Result("board/rematch_runs", view=view, leads_to=running)
    return Result(leads_to=challenges.rematch(tx, seat))


@action("GAME invite", PLAYER, EMAIL, OPTIONS, SPEECH)
def invite(
    tx: Transaction, game: Game, player: Player, email: str, options: list[str], speech: Speech
) -> Result:
    """Invite a friend who is not yet a player.

    Your friend gets one mail from us. If they reply within 14 days with a userid and a password,
    they are signed up and the board starts. They move first, unless you say -random.

    Your text, or the body of your mail, goes with the invitation as a note. The note may have up to
    300 characters, and no links.
    """
    require_offered(game)
    own, club = split_options(game, as_asked_for(game, options))
    note = invitations.invite(tx, game, player, email, own + club, speech)
    return Result("invited", {"game": game, "note": note, "days": invitations.GOOD_FOR.days})
