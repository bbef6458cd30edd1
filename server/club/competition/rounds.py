"""A tournament's way from round to round, whatever its format."""

from dataclasses import dataclass

from turnpost import games
from turnpost.games import Game
from turnpost.server.club.boards import log, lots
from turnpost.server.club.boards.challenges import begin, new_board
from turnpost.server.club.boards.events import Paired
from turnpost.server.club.competition.formats import read_format
from turnpost.server.club.competition.formats.interface import Meeting, Pair, SoFar, unplayed
from turnpost.server.club.competition.ratings import score
from turnpost.server.club.transaction import Event, Transaction
from turnpost.server.store import Board, Entrant, Pairing, Player, Status, Tournament


@dataclass(frozen=True)
class RoundEnded(Event):
    """A round is over, or with 0 the wait for the first. The next one has started, if any."""

    tournament: Tournament
    round: int


def so_far(tournament: Tournament) -> SoFar:
    entrants = list(tournament.entrants)
    meetings = [_meeting(pairing) for pairing in tournament.pairings]
    return SoFar(entrants, meetings, tournament.rounds_started)


def _meeting(pairing: Pairing) -> Meeting:
    pair, board = (pairing.first, pairing.second), pairing.board
    if board is None:
        return unplayed(pairing.round, pair)
    earned = _points_at(board)
    points = {entrant: earned[entrant.player] for entrant in pair if entrant and earned}
    return Meeting(pairing.round, *pair, board.ended_at is not None, points, board)


def _points_at(board: Board) -> dict[Player, float]:
    """A cancelled board gives points only if one side has defaulted."""
    if board.status is Status.FINISHED:
        return {seat.player: score(seat) for seat in board.seats}
    if any(seat.defaulted for seat in board.seats):
        return {seat.player: float(not seat.defaulted) for seat in board.seats}
    return {}


def advance(tx: Transaction, tournament: Tournament) -> None:
    """Start any replays. Once no board is being played, start the next round, or finish."""
    if tournament.status is not Status.ACTIVE:
        return
    format_ = read_format(tournament.format_options)
    rounds, ended = format_.rounds(len(tournament.entrants)), None
    for pair in format_.replays(so_far(tournament)):
        _pair(tx, tournament, pair, rounds, is_replay=True)
    while tournament.status is Status.ACTIVE and all(board.ended_at for board in tournament.boards):
        ended = tournament.rounds_started
        if pairs := ended < rounds and format_.next_round(so_far(tournament)):
            tournament.rounds_started += 1
            for pair in pairs:
                _pair(tx, tournament, pair, rounds)
        else:
            tournament.status = Status.FINISHED
    if ended is not None:
        tx.events.append(RoundEnded(tournament, ended))


def _pair(
    tx: Transaction, tournament: Tournament, pair: Pair, rounds: int, *, is_replay: bool = False
) -> None:
    (first, second), number = pair, tournament.rounds_started
    pairing = Pairing(round=number, first=first, second=second)
    tournament.pairings.append(pairing)
    if second is None or first.withdrawal or second.withdrawal:
        return
    game = games.find(tournament.game)
    options = _options_for(game, tournament, first, second)
    pairing.board = board = new_board(tx, game, options, [first.player, second.player])
    tournament.boards.append(board)
    log.record(tx, Paired(board, None, tournament.title, number, rounds, is_replay))
    begin(tx, board)


def _options_for(
    game: Game, tournament: Tournament, first: Entrant, second: Entrant
) -> tuple[str, ...]:
    """What is drawn by lot is drawn once for a pair, so that each plays it from both sides."""
    for earlier in tournament.pairings:
        if (earlier.first, earlier.second) == (second, first) and earlier.board:
            return earlier.board.options + earlier.board.terms
    return lots.draw_options(game, tournament.options)
