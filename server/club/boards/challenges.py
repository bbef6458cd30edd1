"""Starting a board: between two players, or open to anyone."""

from collections.abc import Iterable, Sequence

from sqlalchemy import ColumnElement, func, select

from turnpost.games import Game, dice
from turnpost.games.interface import has_chance
from turnpost.server.club.boards import deadlines, log, lots, plies
from turnpost.server.club.boards.events import BoardAskedFor, Challenged, Joined
from turnpost.server.club.boards.listings import unfinished_boards
from turnpost.server.club.boards.options import split_options
from turnpost.server.club.boards.positions import (
    game_of,
    installed_game,
    is_installed,
    require_offered,
)
from turnpost.server.club.boards.seat_tokens import new_salt
from turnpost.server.club.boards.seats import own_seat, refusal_at, set_aside_reason
from turnpost.server.club.members.mutes import who_mute
from turnpost.server.club.members.players import find_player, player_at_sender, require_can_play
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import DAY
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.referee import Position
from turnpost.server.store import Board, Invitation, Player, Seat, Status

MOST_UNANSWERED = 20


def challenge(
    tx: Transaction,
    game: Game,
    options: Iterable[str],
    players: Sequence[Player | None],
    asker: Player | None = None,
) -> Board:
    """Start a board at once. With None for a player, post it for anyone to join."""
    humans = [player for player in players if player and not player.is_computer]
    if not humans:
        whose = "the two players" if len(players) == 2 else "the players"
        raise Refusal(f"One of {whose} must be a person, named by userid.")
    asker = asker or _asker(tx, humans)
    if None in players and asker not in humans:
        raise Refusal(f"An open challenge for {humans[0].userid} must come from their own address.")
    for player in humans:
        if _unanswered(tx, player, asker) >= MOST_UNANSWERED:
            raise Refusal(
                f"The player {player.userid} has yet to move on {MOST_UNANSWERED} boards that"
                f" {asker.userid if asker else 'strangers'} asked for. Wait for some of those;"
                " one that is cancelled counts for a day."
            )
    board = new_board(tx, game, lots.draw_options(game, options, len(players)), players)
    board.asker_id = asker.id if asker else None
    for seat in board.seats:
        seat.is_hidden_by_mute = _may_be_from_muted(tx, seat, asker)
    log.record(tx, Challenged(board, asker))
    lots.draw_sides(tx, board)
    begin(tx, board)
    return board


def _may_be_from_muted(tx: Transaction, seat: Seat, asker: Player | None) -> bool:
    """Whether this challenge may come from someone whom the seat's player has muted."""
    # It needs no password, so one from outside the board could be any opponent's.
    senders = [asker] if asker in seat.board.players else [asker, *seat.opponents]
    return any(who_mute(tx, sender, [seat.player]) for sender in senders if sender)


def new_board(
    tx: Transaction, game: Game, options: Iterable[str], players: Sequence[Player | None]
) -> Board:
    """Once its first event is in the log, `begin` it."""
    own, club = split_options(game, options, len(players))
    lots.require_drawn(game, own)
    people = [player for player in players if player and not player.is_computer]
    if len(players) > 2 and len(set(people)) < len(people):
        raise Refusal("On a board of more than two, only the computer can take several seats.")
    Position(game, own, ()).check()
    salt = new_salt()
    players = [player and _stored(tx, player) for player in players]
    board = Board(
        game=game.name,
        options=own,
        terms=club,
        size=len(players),
        seed=dice.new_seed() if has_chance(game) else None,
        status=Status.OPEN,
        started_at=tx.now,
        moved_at=tx.now,
        turn_began=tx.now,
        seats=[
            Seat(side=side, player=player, token_salt=salt)
            for side, player in enumerate(players)
            if player
        ],
        watchers=[],
    )
    tx.session.add(board)
    tx.session.flush()
    return board


def begin(tx: Transaction, board: Board) -> None:
    """Start the game, or the wait for its other players."""
    if len(board.seats) < board.size:
        deadlines.start_clock(tx, board)
    else:
        board.status, board.started_at = Status.ACTIVE, tx.now
        plies.carry_out(tx, board, plies.plan(board))


def has_joined(board: Board, player: Player) -> bool:
    """Whether they have a seat at a board that goes on, and did not post it themselves."""
    return board.ended_at is None and player in board.players and player.id != board.asker_id


def join(tx: Transaction, board: Board, player: Player) -> None:
    poster = board.poster
    is_hidden = not poster.player.is_active or who_mute(tx, player, board.players)
    if board.status is not Status.OPEN or is_hidden:
        raise Refusal(f"Board {board.id} is not an open challenge.", send=f"{board.game} open")
    if board.set_aside_at:
        raise Refusal(set_aside_reason(board))
    if player in board.players:
        raise Refusal(
            "That is your own challenge. To withdraw it, resign.",
            send=f"{board.game} resign {board.id} {player.userid} <password>",
        )
    side = min(set(range(board.size)) - {seat.side for seat in board.seats})
    is_full = len(board.seats) + 1 == board.size
    for seat in board.seats if is_full else ():
        seat.token_salt += f" {new_salt()}"
    board.seats.insert(side, Seat(side=side, player=player, token_salt=new_salt()))
    board.watchers[:] = [watcher for watcher in board.watchers if watcher.player is not player]
    tx.session.flush()
    log.record(tx, Joined(board, player))
    if is_full:
        lots.draw_sides(tx, board)
        begin(tx, board)


def rematch(tx: Transaction, seat: Seat) -> Board:
    """Start a board like this one, with the sides changed. Look for `running_rematch` first."""
    board = seat.board
    if board.ended_at is None or len(board.seats) < board.size:
        raise refusal_at(seat, "A rematch can follow only a game that has ended.")
    require_offered(game_of(board))
    players = [require_can_play(player) for player in _with_sides_changed(board)]
    return challenge(tx, game_of(board), board.options + board.terms, players, asker=seat.player)


def running_rematch(tx: Transaction, seat: Seat) -> Board | None:
    """Often both players ask for it."""
    board = seat.board
    if board.ended_at is None or len(board.seats) < board.size:
        return None
    # An older release may have spelt the same options in another way.
    options = split_options(game_of(board), board.options + board.terms, board.size)
    wanted = (board.game, *options, _with_sides_changed(board))
    for other in unfinished_boards(tx, seat.player):
        at_start = _with_sides_changed(other) if other.swapped else other.players
        is_alike = (other.game, other.options, other.terms, at_start) == wanted
        is_later = other.id > board.id and other.started_at >= board.ended_at
        is_shown = seat.player in other.players_shown_to
        if is_alike and is_later and is_shown and not other.is_binding:
            return other
    return None


def _with_sides_changed(board: Board) -> list[Player]:
    return [*board.players[1:], board.players[0]]


def apply_mute(tx: Transaction, player: Player, other: Player) -> None:
    """Hide the other's challenges that the player has not taken up, or show them again."""
    for board in unfinished_boards(tx, player):
        seat = own_seat(board, player)
        asker = tx.session.get(Player, board.asker_id) if board.asker_id else None
        if seat.has_moved or board.is_binding or other not in (asker, *seat.opponents):
            continue
        is_hidden = _may_be_from_muted(tx, seat, asker)
        if seat.is_hidden_by_mute != is_hidden:
            seat.is_hidden_by_mute = is_hidden
            if seat is board.to_move:
                deadlines.start_clock(tx, board)
            if not is_hidden and is_installed(board.game):
                tx.events.append(BoardAskedFor(board, player))


def take_up(tx: Transaction, invitation: Invitation, guest: Player) -> None:
    """Start an invitation's board. Unless by lot, the guest moves first, having just written."""
    players = (guest, require_can_play(invitation.host))
    game = installed_game(invitation.game)
    challenge(tx, game, invitation.options, players, asker=invitation.host)
    tx.session.delete(invitation)


def _stored(tx: Transaction, player: Player) -> Player:
    if player.id is None and (stored := find_player(tx, player.userid)):
        return stored
    tx.session.add(player)
    tx.session.flush()
    return player


def _asker(tx: Transaction, humans: Sequence[Player]) -> Player | None:
    """The player whose address the challenge came from; None for a stranger."""
    if own := next(filter(tx.sender.is_from_own_address, humans), None):
        return own
    return player_at_sender(tx)


def _unanswered(tx: Transaction, player: Player, asker: Player | None) -> int:
    """One that has ended counts for a day, or challenging and resigning could go on without end."""
    counts: ColumnElement[bool] = Board.ended_at.is_(None)
    if asker is not player:
        counts |= Board.started_at.between(tx.now - DAY, tx.now)
    return tx.session.execute(
        select(func.count(Board.id.distinct()))
        .join(Seat)
        .where(
            Seat.player_id == player.id,
            ~Seat.has_moved,
            counts,
            ~Board.is_binding,
            Board.asker_id == (asker.id if asker else None),
        )
    ).scalar_one()
