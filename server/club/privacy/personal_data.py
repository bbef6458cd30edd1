"""All that the club holds on one player, for a request to see it."""

from typing import Any

from sqlalchemy import select

from turnpost.server.club.boards import listings, log, records, rulings
from turnpost.server.club.competition import ladders, ratings, removals, tournaments
from turnpost.server.club.members import accounts, bans, deliverability, mutes
from turnpost.server.club.transaction import Transaction
from turnpost.server.identity.tokens import without_tokens
from turnpost.server.outgoing.purging import unsent_words
from turnpost.server.store import (
    Board,
    Broadcast,
    Fault,
    Invitation,
    Model,
    Outgoing,
    Player,
    Question,
    SignIn,
    Watcher,
)


def export_player(tx: Transaction, player: Player) -> dict[str, Any]:
    """The result holds no password, hash, token or reset code, and no one else's address."""
    # What is stored under an address that they have not proved may be someone else's.
    emails, rows = [address.email for address in player.proved_addresses], tx.session.scalars
    return {
        **_columns(player, "userid former_userids joined_at may_broadcast"),
        "status": player.state,
        "has_password": player.password_hash is not None,
        "settings": {name: getattr(player, name) for name in accounts.PREFERENCES},
        "vacation": _columns(player, "vacation_since vacation_until vacation_year vacation_days"),
        "addresses": [
            _columns(address, "email confirmed proved bounces")
            | {"banned": bans.is_banned(tx, address.email)}
            for address in player.addresses
        ],
        "ratings": [
            _columns(row, "game variant rating deviation wins draws losses")
            for row in ratings.ratings_of(tx, player)
        ],
        "boards": [_board(tx, board, player) for board in listings.boards_of(tx, player)],
        "tournaments": [
            _columns(tournament, "name title game status")
            | {"created": tournament.creator is player}
            for tournament in tournaments.tournaments_of(tx, player)
        ],
        "removed_from": [tournament.name for tournament in removals.removed_from(tx, player)],
        "ladders": [
            _columns(rung, "game idle_seconds") | {"rung": ladders.number_of(tx, rung)}
            for rung in ladders.rungs_of(tx, player)
        ],
        "unsubscribed": [email for email in emails if deliverability.wants_no_mail(tx, email)],
        "watching": list(rows(select(Watcher.board_id).filter_by(player_id=player.id))),
        "muted": [other.userid for other in mutes.muted_by(tx, player)],
        "invitations": [
            _columns(invitation, "game lapses_at")
            for invitation in rows(select(Invitation).filter_by(host_id=player.id))
        ],
        "sign_ins": [
            _columns(sign_in, "state lapses_at")
            for sign_in in rows(select(SignIn).filter_by(player_id=player.id)).unique()
        ],
        "unsent_broadcasts": list(rows(select(Broadcast.text).filter_by(author_id=player.id))),
        "unsent_mail": [
            _columns(mail, "recipient subject queued_at progress error")
            for mail in rows(select(Outgoing).where(Outgoing.recipient.in_(emails)))
        ],
        "unsent_words": unsent_words(tx.session, player),
        "open_questions": [
            {"about": question.meaning, "text": without_tokens(question.text_if_no)}
            for question in rows(select(Question).where(Question.email.in_(emails)))
            if question.meaning is not None
        ],
        "faults": list(rows(select(Fault.last_at).where(Fault.sender.in_(emails)))),
    }


def _board(tx: Transaction, board: Board, player: Player) -> dict[str, Any]:
    seats = [seat for seat in board.seats if seat.player is player]
    chat = [(at, said) for at, said in log.whole_chat(tx, board) if said.is_seen_by(player)]
    return records.record_of(tx, board) | {
        "seats": [_columns(s, "side rating_before rating_after queued submitted") for s in seats],
        "chat": [
            {"time": at, "player": said.player.userid, "text": said.text} for at, said in chat
        ],
        "rulings": rulings.as_rows(tx, board),
    }


def _columns(row: Model, names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names.split()}
