"""Every call of the server into a game's code, made so that the game cannot stop the server."""

from turnpost.server.referee.calls import GameFault, Lane, ask, forget_faults, pop_faulty_boards
from turnpost.server.referee.position import Position, canonical_options, move_in_words

__all__ = [
    "GameFault",
    "Lane",
    "Position",
    "ask",
    "canonical_options",
    "forget_faults",
    "move_in_words",
    "pop_faulty_boards",
]
