"""Giving a player another userid, and erasing one, wherever it stands as text."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

from sqlalchemy import delete, select

from turnpost.server.club.boards import listings, log
from turnpost.server.club.boards.events import BoardAskedFor, BoardEvent, Imported, Paired, Said
from turnpost.server.club.boards.positions import is_installed
from turnpost.server.club.competition import tournaments
from turnpost.server.club.members import players
from turnpost.server.club.members.events import Renamed
from turnpost.server.club.privacy.signoff import ERASED, add_mark, sign_off
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.club.transaction.seen import forget, record_if_new
from turnpost.server.outgoing import purging
from turnpost.server.store import Board, LogEntry, Player, Rating, Status, Tournament

# A userid may be an ordinary word too, so in a board's reason it is known by what follows it.
# These are the phrases that `endings` and `withdrawals` write.
_AFTER_A_USERID = r"(?= (?:resigned|ran out|withdrew|declined|is out of))"


def rename(tx: Transaction, player: Player, userid: str) -> None:
    """Give the player a new userid. The old one stays theirs, so that no one can pass for them."""
    if userid not in player.former_userids:
        players.take_userid(tx, userid)
    record_if_new(tx, players.FORMER, player.userid, remember=None)
    tx.events.append(Renamed(player, player.userid))
    player.is_owed_welcome = player.password_hash is None  # Their first one has the old userid.
    _rename(tx, player, userid)


def erase(tx: Transaction, player: Player) -> None:
    """Sign them off, and leave a nameless seat at their opponents' boards."""
    if player.is_computer:
        raise Refusal("The computer cannot be erased.")
    sign_off(tx, player)
    add_mark(tx, player, ERASED)
    names = "|".join(map(re.escape, player.userids))
    named = re.compile(rf"(?<![a-z0-9])(?<!//)(?:{names})(?![a-z0-9/])", re.I)
    numbered = (f"erased-{number}" for number in count(player.id))
    placeholder = next(userid for userid in numbered if not players.find_player(tx, userid))
    boards = {board.id: board for board in listings.boards_of(tx, player)}
    _send_again(tx, boards, purging.anonymise(tx.session, boards, named, placeholder))
    for board in boards.values():
        _anonymise_board(tx, board, player, partial(named.sub, placeholder))
    for tournament in tournaments.tournaments_of(tx, player):
        if tournament.creator is player and re.search(
            names, f"{tournament.name} {tournament.title}", re.I
        ):
            _anonymise_tournament(tx, tournament)
    for userid in player.userids:
        forget(tx, players.FORMER, userid)
    _rename(tx, player, placeholder)
    player.former_userids, player.joined_at = (), tx.now
    tx.session.execute(delete(Rating).filter_by(player_id=player.id))


def _send_again(
    tx: Transaction, boards: dict[int, Board], dropped: Iterable[tuple[int, str]]
) -> None:
    """Replace each unsent board that was dropped from the outbox, unless news of it is coming."""
    told = {event.board.id for event in tx.events if isinstance(event, BoardEvent)}
    for number, email in dropped:
        board = boards[number]
        reader = next((player for player in board.players if player.has_address(email)), None)
        if reader and number not in told and is_installed(board.game):
            tx.events.append(BoardAskedFor(board, reader))


def _anonymise_board(
    tx: Transaction, board: Board, player: Player, anonymise: Callable[[str], str]
) -> None:
    for entry in _entries(tx, board, Said.kind, *log.RULINGS):
        entry.facts = entry.facts | {"text": anonymise(entry.facts["text"])}
    for seat in board.seats:
        if seat.player is player:
            seat.rating_before = seat.rating_after = None


def _anonymise_tournament(tx: Transaction, tournament: Tournament) -> None:
    names = f"{re.escape(tournament.title)}|{re.escape(tournament.name)}"
    tournaments.give_up_name(tx, tournament)
    name = tournament.title = tournament.name
    purging.anonymise(tx.session, (), re.compile(rf"(?<![a-z0-9])(?:{names})(?![a-z0-9])"), name)
    for board in tournament.boards:
        for entry in _entries(tx, board, Paired.kind):
            entry.facts = entry.facts | {"tournament": name}
    if tournament.status is Status.ACTIVE:
        tx.events.append(tournaments.TournamentRenamed(tournament))


def _rename(tx: Transaction, player: Player, userid: str) -> None:
    old = re.escape(player.userid)
    for board in listings.boards_of(tx, player):
        if board.reason and player.userid in board.reason.lower():
            # The reason of an imported board may have any wording.
            is_imported = _entries(tx, board, Imported.kind)
            pattern = rf"(?i)\b{old}\b" if is_imported else f"^{old}{_AFTER_A_USERID}"
            board.reason = re.sub(pattern, userid, board.reason)
    player.former_userids, player.userid = player.userids, userid


def _entries(tx: Transaction, board: Board, *kinds: str) -> list[LogEntry]:
    wanted = select(LogEntry).where(LogEntry.board_id == board.id, LogEntry.kind.in_(kinds))
    return list(tx.session.scalars(wanted))
