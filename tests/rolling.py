"""Dice that a test can foresee."""

import pytest

from turnpost.games import dice

SEED = "5eed" * 16


@pytest.fixture
def load_dice(monkeypatch):
    """Makes each board's rolls these, and after them those of one fixed seed."""
    fair = dice.roll
    monkeypatch.setattr(dice, "new_seed", lambda: SEED)

    def load(rolls=""):
        loaded = dict(enumerate((f"roll:{faces}" for faces in rolls.split()), start=1))
        monkeypatch.setattr(dice, "roll", lambda s, n, c: loaded.get(n) or fair(s, n, c))

    return load
