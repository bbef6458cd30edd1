"""Help."""

from turnpost import games
from turnpost.games import Game, drawing
from turnpost.games.registry import how_to_get
from turnpost.server import referee
from turnpost.server.club.boards import listings
from turnpost.server.club.telling.post import Answer, answer
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.commands.grammar import (
    COMMANDS,
    GAME,
    Command,
    Slot,
    UsageError,
    Words,
    command,
)
from turnpost.server.commands.slots import GAMES, many
from turnpost.server.outgoing.notices import Notice, joined, render

_PAGES = ("commands", "tutorial")


def by_family() -> dict[str, list[Command]]:
    """Every command, grouped for the mailed help and for the docs."""
    families: dict[str, list[Command]] = {}
    for declared in COMMANDS:
        families.setdefault(declared.family, []).append(declared)
    return families


def _named(topic: str) -> list[Command]:
    """The commands whose name, less the game, is or starts with the topic."""
    return [
        declared
        for declared in COMMANDS
        for name in (declared.name, *declared.aliases, *declared.subject_aliases)
        if f"{name.removeprefix(f'{GAME} ')} ".startswith(f"{topic} ")
    ]


def _read_topic(words: Words) -> str:
    topic = words.take("topic")
    game = next((g for g in games.installed() if topic in (g.name, *g.aliases)), None)
    if game and not _named(words.peek()):
        return game.name
    if game:  # help blobs move
        topic = words.take("topic")
    if _named(f"{topic} {words.peek()}"):
        topic += f" {words.take('topic')}"
    if topic not in _PAGES and not _named(topic):
        raise UsageError(
            how_to_get(topic)
            or "That is no topic. A topic is a command, a game, commands or tutorial."
        )
    return topic


def _page(tx: Transaction, topic: str) -> Notice:
    facts = {"games": games.installed(), "address": tx.settings.address}
    if topic in ("", *_PAGES):
        return render(f"help/{topic or 'start'}", families=by_family(), **facts)
    if commands := _named(topic):
        return render("help/command", topic=topic, commands=commands, **facts)
    return rules_of(games.find(topic))


def rules_of(game: Game) -> Notice:
    return render("help/game", game=game, rules=referee.ask(game, drawing.help_text))


@command(
    "help",
    Slot("topics", "[<topic>...]", many(_read_topic, "topics")),
    is_everyday_word=True,
    is_query=True,
)
def help_(tx: Transaction, topics: list[str]) -> Answer:
    """How to start, or help on a topic: a command, a game, commands or tutorial."""
    pages = [_page(tx, topic) for topic in dict.fromkeys(topics or [""])]
    return Answer(pages[0] if len(pages) == 1 else joined(f"{tx.settings.name}: help", pages))


@command("GAME help", is_query=True)
def game_help(tx: Transaction, game: Game) -> Answer:
    """A game's rules, options and notation."""
    return Answer(rules_of(game))


@command("list", GAMES, is_everyday_word=True, is_query=True)
def list_(tx: Transaction, named: list[Game]) -> Answer:
    """The games offered here; with a game, the players whom you can challenge at it."""
    if named:
        return answer("players", games=named, page=listings.active_players(tx))
    return answer("games", games=games.installed())


@command("multiple", is_everyday_word=True)
def multiple(tx: Transaction) -> None:
    """As the Subject: run each line of the body in order, and get one report.

    At most 50 lines run. A refused line does not stop the rest. A board on which it is your move
    comes in a mail of its own, so that you can reply to it.
    """
    # With lines to run, those run in its place; see `agenda`.
    raise Refusal("There are no commands to run. Put one on each line of the body.")
