"""The formats of a tournament, and the options that choose one."""

from collections.abc import Sequence

from turnpost.games import Number, Switch
from turnpost.games.options import read_options
from turnpost.server.club.competition.formats.interface import Format
from turnpost.server.club.competition.formats.knockout import Knockout
from turnpost.server.club.competition.formats.round_robin import RoundRobin
from turnpost.server.club.competition.formats.swiss import Swiss
from turnpost.server.club.transaction.refusal import Refusal


class _Rounds(Number):
    """A number of rounds that is 0, and has no word, unless it is asked for."""

    def read(self, spelling: str, value: str | None) -> int:
        usual = Number(self.name, USUAL_SWISS_ROUNDS, self.low, self.high)
        return usual.default if value is None else usual.read(spelling, value)

    def write(self, value: int | str) -> str:
        return super().write(value) if value else ""


USUAL_SWISS_ROUNDS = 5
SWISS = _Rounds("swiss", 0, 2, 15)
SINGLE, TOGETHER, KNOCKOUT = Switch("single"), Switch("together"), Switch("knockout")
FORMAT_OPTIONS = (SINGLE, TOGETHER, KNOCKOUT, SWISS)


def read_format(words: Sequence[str]) -> Format:
    options = read_options(FORMAT_OPTIONS, words)
    if not (options.is_on("swiss") or options.is_on("knockout")):
        return RoundRobin(options.is_on("single"), options.is_on("together"))
    if len(words) > 1:
        raise Refusal(
            f"{words[0]} and {words[-1]} cannot both hold. A tournament is a knockout, a Swiss or"
            " a round robin, and only a round robin takes -single and -together."
        )
    return Knockout() if options.is_on("knockout") else Swiss(options.number("swiss"))
