"""What a tournament's mail and page are drawn from."""

from turnpost.server.club.competition.formats import read_format
from turnpost.server.club.competition.rounds import so_far
from turnpost.server.store import Status, Tournament


def tournament_facts(tournament: Tournament) -> dict[str, object]:
    format_, results = read_format(tournament.format_options), so_far(tournament)
    has_table = tournament.status in (Status.ACTIVE, Status.FINISHED)
    lines = format_.table(results) if has_table else []
    has_results = any(line.points for line in lines)
    is_won = tournament.status is Status.FINISHED and has_results and lines[0].entrant.is_ranked
    return {
        "tournament": tournament,
        "format": format_,
        "so_far": results,
        "lines": lines,
        "rounds": format_.rounds(len(tournament.entrants)),
        "winners": [line.entrant.player for line in lines if is_won and line.rank == 1],
    }
