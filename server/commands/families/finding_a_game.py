"""Finding a game."""

from turnpost.games import Game
from turnpost.games.interface import table_sizes
from turnpost.server.club.boards import challenges, listings
from turnpost.server.club.boards.options import split_options, who_plays
from turnpost.server.club.members import invitations, players
from turnpost.server.club.members.speech import Speech
from turnpost.server.club.telling.post import Answer, answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.commands.grammar import Call, Slot, UsageError, Words, command
from turnpost.server.commands.slots import BOARD, EMAIL, OPTIONS, PLAYER, nth_userid, read_userid
from turnpost.server.store import Board, Player, Status


def _read_table(words: Words) -> list[str]:
    assert words.game
    sizes, userids = table_sizes(words.game), list[str]()
    while len(userids) < 2 or (words.more() and len(userids) < sizes[-1]):
        userids.append(read_userid(words, nth_userid(len(userids), of=sizes[-1])))
    if words.more() or len(userids) not in sizes:
        hint = " An option is one word, as in -name=30." if words.options else ""
        count = "more" if words.more() else "fewer"
        raise UsageError(f"{who_plays(words.game)} This line has {count} words than that.{hint}")
    return userids


def _look_up_table(tx: Transaction, call: Call, userids: list[str]) -> list[Player | None]:
    return [
        None
        if userid == players.ANYONE
        else players.able_player(tx, userid, nth_userid(side, len(userids)))
        for side, userid in enumerate(userids)
    ]


@command(
    "GAME challenge", OPTIONS, Slot("table", "<userid1> <userid2>", _read_table, _look_up_table)
)
def challenge(tx: Transaction, game: Game, options: list[str], table: list[Player | None]) -> None:
    """Start a board. The first player moves first. A game for more takes more userids.

    In place of a userid, anyone posts an open challenge for 30 days; send that from your own
    address. computer, computer-medium and computer-easy are always ready to play.

    A game's help lists its own options. Any game also takes -nagtime=7 (days until a reminder),
    -forfeittime=21 (days for one move), -totaltime=0 (days for all of a player's moves), where 0
    is no limit; -swap (the second player may take over the first move); and -unrated.
    """
    challenges.challenge(tx, game, options, table)


@command("GAME open", is_query=True)
def open_(tx: Transaction, game: Game) -> Answer:
    """The open challenges."""
    return answer("open", game=game, page=listings.boards(tx, game, which=Status.OPEN))


@command("GAME join", BOARD, PLAYER)
def join(tx: Transaction, board: Board, player: Player) -> None:
    """Take an open challenge."""
    challenges.join(tx, board, player)


@command("GAME invite", PLAYER, EMAIL, OPTIONS)
def invite(
    tx: Transaction, game: Game, player: Player, email: str, options: list[str], speech: Speech
) -> Answer:
    """Invite a friend who is no player yet.

    They get one mail from us. If they reply within 14 days with a userid and a password, they are
    signed up and the board starts, with their move. The body of your mail goes with it as a note,
    of up to 300 characters and without links.
    """
    own, club = split_options(game, options)
    note = invitations.invite(tx, game, player, email, own + club, speech)
    return answer("invited", game=game, note=note, days=invitations.GOOD_FOR.days)
