"""What only the admin can do to a board or a player. The players are told."""

from collections.abc import Sequence

from turnpost.server.club.boards import endings, listings, offers
from turnpost.server.club.boards.events import BoardAskedFor
from turnpost.server.club.boards.listings import Which
from turnpost.server.club.boards.positions import installed_only
from turnpost.server.club.competition import tournaments
from turnpost.server.club.members import accounts, bans, players, sign_ins
from turnpost.server.club.members.events import AddressesSetByAdmin, Admitted
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.identity.addresses import read_address
from turnpost.server.outgoing import purging
from turnpost.server.store import AccountState, Address, Board, Player, Status, Tournament


def cancel(tx: Transaction, board: Board) -> None:
    if board.ended_at:
        raise Refusal(f"Board {board.id} is already {board.status}.")
    endings.cancel(tx, board, "the admin stopped it")


def undo(tx: Transaction, board: Board) -> None:
    """Take back the last move; against the computer, the player's last move."""
    if board.status is not Status.ACTIVE:
        raise Refusal(f"Board {board.id} is {board.status}. Only an active board can be undone.")
    if board.set_aside_at:
        raise Refusal(f"Board {board.id} is set aside. It can be cancelled, or left to resume.")
    movers = (seat for _, seat in offers.open_moves(board) if not seat.player.is_computer)
    if (seat := next(movers, None)) is None:
        why = offers.why_final(board)
        raise Refusal(f"Board {board.id} has no move to take back. {why}".rstrip())
    offers.take_back(tx, seat, by=None)


def add_player(tx: Transaction, userid: str, password: str, address: str) -> Player:
    email = email_in(address)
    player = players.new_player(tx, userid, password)
    accounts.add_proved_address(player, email)
    tx.session.flush()
    tx.events.append(Admitted(player))
    return player


def anyone(tx: Transaction, userid: str) -> Player:
    """Anyone who is or was a player."""
    player = players.find_player(tx, userid.strip().lower()) if userid.isascii() else None
    if player is None:
        raise Refusal(f"There is no player {userid!a}. `turnpost players list` shows who there is.")
    return player


def member(tx: Transaction, userid: str) -> Player:
    player = anyone(tx, userid)
    if player.state in (AccountState.GONE, AccountState.COMPUTER):
        raise Refusal(f"The player {player.userid} has signed off, or is the computer.")
    return player


def email_in(text: str) -> str:
    if email := read_address(text):
        return email
    raise Refusal(f"{text!a} is not a mail address.")


def tournament(tx: Transaction, name: str) -> Tournament:
    if found := tournaments.find_tournament(tx, name):
        return found
    raise Refusal(f"There is no tournament {name!a}. `turnpost tournaments list` shows them.")


def set_blocked(tx: Transaction, player: Player, blocked: bool) -> None:
    unblocked = AccountState.ACTIVE if player.confirmed_addresses else AccountState.PENDING
    player.state = AccountState.BLOCKED if blocked else unblocked
    bans.sync_bans(tx, player)
    if blocked:
        sign_ins.end_for_block(tx, player)


def set_addresses(tx: Transaction, player: Player, texts: Sequence[str]) -> None:
    """They need no confirming. The old ones are not told, since they may be someone else's."""
    emails = accounts.require_usable(tx, [email_in(text) for text in texts])
    kept = {address.email: address for address in player.addresses if address.email in emails}
    purging.drop_mail_to(tx.session, [a for a in player.addresses if a.email not in kept])
    player.addresses[:] = [kept.get(email) or Address(email=email, bounces=0) for email in emails]
    for address in player.addresses:
        address.confirmed, address.proved, address.leaving = True, True, False
    accounts.revoke_tokens(player)
    player.is_owed_welcome = player.password_hash is None  # Their first one is void now.
    tx.session.flush()
    set_blocked(tx, player, player.state is AccountState.BLOCKED)
    tx.events.append(AddressesSetByAdmin(player))
    _resume_mail(tx, player)


def unpause(tx: Transaction, player: Player) -> None:
    if not any(address.is_paused for address in player.addresses):
        raise Refusal(f"No address of {player.userid} is paused.")
    _resume_mail(tx, player)


def _resume_mail(tx: Transaction, player: Player) -> None:
    """They get the boards that wait for them."""
    for address in player.addresses:
        address.forget_bounces()
    if player.is_active:
        waiting = listings.boards(tx, None, [player], Which.NEXT, limit=None).items
        tx.events += [BoardAskedFor(board, player) for board in installed_only(waiting)]
