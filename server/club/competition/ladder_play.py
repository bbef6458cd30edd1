"""What changes a ladder: joining, challenging, a board's result and leaving."""

from turnpost.games import Game
from turnpost.server.club.boards import leaving, log, lots
from turnpost.server.club.boards.challenges import begin, new_board
from turnpost.server.club.boards.events import ChallengedOnLadder, Climbed, Ended
from turnpost.server.club.boards.options import as_asked_for, who_plays
from turnpost.server.club.boards.positions import require_offered
from turnpost.server.club.boards.seats import own_seat
from turnpost.server.club.competition import ladders
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.uptime import running_time
from turnpost.server.store import Board, LadderChallenge, Player, Rung

#: This is less than any board allows for a first move. So a player who never moves loses on time,
#: where the longer limit would only cancel the board.
DAYS_FOR_A_MOVE = 7
_TERMS = (f"-forfeittime={DAYS_FOR_A_MOVE}", "-nagtime=3")


def require_ladder(game: Game) -> None:
    if not ladders.is_for_two(game):
        raise Refusal(f"{who_plays(game)} Only a game for two has a ladder.")


def join(tx: Transaction, game: Game, player: Player) -> None:
    require_ladder(game)
    require_offered(game)
    rungs = ladders.stored_rungs(tx, game.name)
    if any(rung.player is player for rung in rungs):
        return  # A second mail or click asks for what is so already.
    bottom = rungs[-1].position + 1 if rungs else 1
    tx.session.add(
        Rung(game=game.name, player=player, position=bottom, counted_to=running_time(tx))
    )


def challenge(tx: Transaction, game: Game, challenger: Player, defender: Player) -> Board:
    """The challenger has the first side, and the defender keeps the rung with a draw.

    A mute does not hide the board, or muting all who are below would keep a rung for good.
    """
    require_ladder(game)
    require_offered(game)
    ladder = ladders.ladder_of(tx, game)
    if challenger not in ladder.rungs:
        raise Refusal(
            f"You are not on the {game.title} ladder. Join it first.",
            send=f"{game.name} ladder join {challenger.userid} <password>",
        )
    show = f"{game.name} ladder show"
    if defender is challenger:
        raise Refusal("You cannot challenge yourself. Name a player above you.", send=show)
    if defender not in ladder.rungs:
        raise Refusal(f"The player {defender.userid} is not on the {game.title} ladder.", send=show)
    if obstacle := ladder.obstacle(challenger, defender):
        raise Refusal(obstacle, send=show)
    options = lots.draw_options(game, as_asked_for(game, _TERMS))
    board = new_board(tx, game, options, (challenger, defender))
    board.ladder_challenge = LadderChallenge(challenger=challenger, defender=defender)
    log.record(tx, ChallengedOnLadder(board, challenger, ladder.rungs[defender]))
    begin(tx, board)
    return board


def leave(tx: Transaction, game: str, player: Player) -> None:
    """Resign the player's boards first, so that their challengers still gain the rung."""
    for each in ladders.running_challenges(tx, game):
        if player in each.board.players:
            leaving.resign(tx, own_seat(each.board, player))
            _settle(tx, each)
    if rung := tx.session.get(Rung, (game, player.id)):
        tx.session.delete(rung)


def leave_all(tx: Transaction, player: Player) -> None:
    for rung in ladders.rungs_of(tx, player):
        leave(tx, rung.game, player)


def apply_results(tx: Transaction) -> None:
    for event in tx.events:
        if isinstance(event, Ended) and event.board.ladder_challenge:
            _settle(tx, event.board.ladder_challenge)


def _settle(tx: Transaction, challenge: LadderChallenge) -> None:
    """Apply an ended board to the rungs as they are now. Doing so twice changes nothing more."""
    board = challenge.board
    rungs = {rung.player: rung for rung in ladders.stored_rungs(tx, board.game)}
    for seat in board.seats:
        if seat.has_moved and seat.player in rungs:
            rungs[seat.player].idle_seconds = 0
    own, theirs = rungs.get(challenge.challenger), rungs.get(challenge.defender)
    has_won = board.winner is not None and board.players[board.winner] is challenge.challenger
    if has_won and own and theirs and own.position > theirs.position:
        passed = range(theirs.position, own.position)
        for rung in rungs.values():
            if rung.position in passed:
                rung.position += 1
        own.position = passed.start
        log.record(tx, Climbed(board, challenge.challenger, ladders.number_of(tx, own)))
