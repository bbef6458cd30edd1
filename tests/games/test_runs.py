"""Several moves of one turn, read from one text."""

import pytest

from tests.hops import Hops, Track
from turnpost.games import IllegalMove
from turnpost.server.referee import runs


class RollingHops(Hops):
    def chances(self, position):
        return [("roll:1", 1)] if position.steps[-1:] in (("1",), ("4",)) else None


@pytest.mark.parametrize(
    ("text", "reason"),
    [("2 4 2", "You must wait for the dice after 2, 4."), ("2 1 2", "Your turn ends with 2, 1.")],
)
def test_a_run_stops_at_a_roll_which_need_not_end_the_turn(text, reason):
    with pytest.raises(IllegalMove, match=reason):
        runs.read(RollingHops(), Track(), text)
