"""Help, which is written from the declarations of the other actions."""

from turnpost import games
from turnpost.games import Game, UnknownGame, drawing
from turnpost.games.registry import by_family, how_to_get, which_games
from turnpost.server import referee
from turnpost.server.actions import player
from turnpost.server.actions.declaring import GAME, Action, Call, Field, action
from turnpost.server.actions.fields import many
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import Result
from turnpost.server.club.boards import listings
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal

_PAGES = ("commands", "tutorial")


def _named(topic: str) -> list[Action[Result]]:
    """The actions whose name, less the game, is or starts with the topic."""
    return [
        declared
        for declared in player.ACTIONS
        for name in (declared.name, *declared.aliases, *declared.subject_aliases)
        if f"{name.removeprefix(f'{GAME} ')} ".startswith(f"{topic} ")
    ]


def _read_topic(words: WordReader) -> str:
    topic = words.take("topic")
    game = next((g for g in games.installed() if topic in (g.name, *g.aliases)), None)
    if game and not _named(words.peek()):
        return game.name
    if game:  # As in `help blobs move`.
        topic = words.take("topic")
    if _named(f"{topic} {words.peek()}"):
        topic += f" {words.take('topic')}"
    if topic not in _PAGES and not _named(topic):
        raise UsageError(
            how_to_get(topic)
            or "That is no topic. A topic is a command, a game, commands or tutorial. "
            + which_games()
        )
    return topic


def _page(tx: Transaction, topic: str) -> Result:
    facts = {"address": tx.settings.address}
    if topic in ("", *_PAGES):
        return Result(f"help/{topic or 'start'}", facts | {"families": player.FAMILIES})
    if commands := _named(topic):
        return Result("help/command", facts | {"topic": topic, "commands": commands})
    return _rules_of(games.find(topic))


def _rules_of(game: Game) -> Result:
    return Result("help/game", {"game": game, "rules": referee.ask(game, drawing.help_text)})


def _read_game(words: WordReader) -> str:
    try:
        return games.find(words.take("game")).name
    except UnknownGame as error:
        raise UsageError(str(error)) from None


def _look_up_games(call: Call, names: list[str]) -> list[Game]:
    return [games.find(name) for name in dict.fromkeys(names)]


TOPICS = Field("topics", "[<topic>...]", read=many(_read_topic, "topics"))
GAMES = Field("named", "[GAME...]", read=many(_read_game, "games"), look_up=_look_up_games)


@action("help", TOPICS, is_everyday_word=True, is_query=True)
def help_(tx: Transaction, topics: list[str]) -> Result:
    """Get help on how to start, or on a topic.

    A topic is the name of a command or of a game, or the word "commands" or "tutorial".
    """
    pages = [_page(tx, topic) for topic in dict.fromkeys(topics or [""])]
    return pages[0] if len(pages) == 1 else Result("help/several", sections=pages)


@action("GAME help", is_query=True)
def rules(tx: Transaction, game: Game) -> Result:
    """Get a game's rules and options, and how to write its moves."""
    return _rules_of(game)


@action("list", GAMES, is_everyday_word=True, is_query=True)
def list_(tx: Transaction, named: list[Game]) -> Result:
    """List the games that are offered here. If you name a game, list those who play it.

    They are the players who have had a board of it, or whom the admin has imported with it. You can
    challenge any other player too. If no one plays it yet, all players are listed.
    """
    if named:
        pages = [(game, listings.active_players(tx, game)) for game in named]
        is_new = not any(page.items for _, page in pages)
        everyone = listings.active_players(tx) if is_new else None
        return Result("players", {"pages": pages, "everyone": everyone})
    return Result("games", {"families": by_family(), "web_url": tx.settings.web_url})


@action("multiple", is_everyday_word=True)
def multiple(tx: Transaction) -> Result:
    """Put this in the Subject to run each line of the body as a command, and get one report.

    Up to 50 lines run, in order. A line that is refused does not stop the others. Each board on
    which it is your move comes in a mail of its own, so that you can reply to it.
    """
    # If the body has lines, those run in its place.
    raise Refusal("There are no commands to run. Put one on each line of the body.")
