"""What players can do, a family to a module."""

from turnpost.server.actions.declaring import Action, declared_in
from turnpost.server.actions.player import (
    account,
    challenges,
    computer,
    help,
    ladders,
    looking,
    playing,
    talking,
    tournaments,
)
from turnpost.server.actions.results import Result

#: By their headings in the help, and in its order.
FAMILIES: dict[str, list[Action[Result]]] = {
    "Help": declared_in(help),
    "Your account": declared_in(account),
    "Finding a game": declared_in(challenges),
    "Playing": declared_in(playing),
    "Looking": declared_in(looking),
    "Talking": declared_in(talking),
    "The computer": declared_in(computer),
    "Tournaments": declared_in(tournaments),
    "Ladders": declared_in(ladders),
}
ACTIONS = [action for family in FAMILIES.values() for action in family]
