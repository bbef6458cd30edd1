"""What a game refuses. Each message is whole sentences that a player can act on."""


class GameError(ValueError):
    """The base of every refusal by a game."""


class UnknownGame(GameError):
    """No installed game has this name."""


class BadOption(GameError):
    """An option is unknown, out of range, or at odds with another."""


class UnreadableMove(GameError):
    """The text is not in the game's notation. The message omits it: it may be a password."""


class IllegalMove(GameError):
    """The text is a move, but the rules do not allow it in this position."""
