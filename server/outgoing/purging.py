"""Takes what is a leaving player's out of the outbox, whether it waits or has failed.

A mail's tokens and thread say whose it is. Its words would not, since a userid can be any word.
"""

import re
from collections.abc import Collection, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from turnpost.server.identity.tokens import Purpose, find_tokens
from turnpost.server.outgoing import outbox, resending
from turnpost.server.store import Address, Invitation, Outgoing, Player, Progress, Seat, Trouble

_THREAD = re.compile(r"<board-(\d+)@")


def drop_mail_to(session: Session, addresses: Sequence[Address]) -> None:
    """Drop the mail to these addresses, but not that for another player who shares one."""
    ids, emails = [a.id for a in addresses], [a.email for a in addresses]
    for mail in session.scalars(select(Outgoing).where(Outgoing.recipient.in_(emails))).all():
        if _ids_in_tokens(mail).get(Purpose.SENT) in ids:
            outbox.drop(session, mail)


def unsent_words(session: Session, player: Player) -> list[str]:
    chat = _chat_lines_of(player)
    return [line for mail in outbox.unsent(session) for line in chat.findall(mail.text)]


def purge(session: Session, player: Player) -> set[str]:
    """Delete the mail to them and from them. Others' boards still go out, without their chat.

    Returns their present and former addresses, except those that another player has too.
    """
    boards = session.scalars(select(Seat.board_id).filter_by(player_id=player.id)).all()
    resending.forget_copies(session, boards)
    mails = outbox.unsent(session)
    own = {address.id for address in player.addresses}
    invitations = set(session.scalars(select(Invitation.id).filter_by(host_id=player.id)))
    to_them = {mail for mail in mails if _is_to_player(session, mail, player, own)}
    emails = {address.email for address in player.addresses} | {m.recipient for m in to_them}
    others = select(Address.email).where(Address.confirmed, Address.player_id != player.id)
    emails -= set(session.scalars(others.where(Address.email.in_(emails))))
    chat = _chat_lines_of(player)
    for mail in mails:
        ids = _ids_in_tokens(mail)
        text = chat.sub("", mail.text)
        is_from_them = ids.get(Purpose.MESSAGE) == player.id
        is_from_them |= ids.get(Purpose.INVITATION) in invitations
        is_only_chat = text != mail.text and _board_of(mail) and not mail.shows_board
        if mail in to_them or mail.recipient in emails or is_from_them or is_only_chat:
            session.delete(mail)
        elif text != mail.text and Purpose.MESSAGE not in ids:
            mail.text, mail.html, mail.picture = text, None, None
    for email in emails:
        session.execute(delete(Trouble).where(Trouble.reason.icontains(email, autoescape=True)))
    return emails


def anonymise(
    session: Session, boards: Collection[int], userid: re.Pattern[str], nameless: str
) -> list[tuple[int, str]]:
    """Drop the mail of these boards, and rewrite the lists and tables that hold the userid.

    Returns the board and recipient of each dropped mail that was still to go.
    """
    resending.forget_copies(session, boards)
    owed = []
    for mail in outbox.unsent(session):
        board = _board_of(mail)
        if board and board in boards:
            if mail.progress in (Progress.WAITING, Progress.BOUNCED, Progress.POSTPONED):
                owed.append((board, mail.recipient))
            session.delete(mail)
        elif board is None and _lists_player(mail, userid, boards):
            mail.subject = userid.sub(nameless, mail.subject)
            mail.text = userid.sub(nameless, mail.text)
            mail.html = mail.picture = None
            if mail.attachment:
                mail.attachment = [userid.sub(nameless, part) for part in mail.attachment]
    return list(dict.fromkeys(owed))


def _lists_player(mail: Outgoing, userid: re.Pattern[str], boards: Collection[int]) -> bool:
    """Whether the mail holds the userid as a name, and not as a word that happens to match."""
    if any(map(userid.search, mail.attachment or ())):
        return True
    whole = f"Subject: {mail.subject}\n{mail.text}"
    if Purpose.MESSAGE in _ids_in_tokens(mail) or not userid.search(whole):
        return False
    in_a_list = re.search(rf"^[|*] .*{userid.pattern}|^Subject: .*tournament", whole, re.M | re.I)
    numbers = map(int, re.findall(r"board (\d{1,9})\b", whole))
    return bool(in_a_list) or any(number in boards for number in numbers)


def _is_to_player(session: Session, mail: Outgoing, player: Player, own: Collection[int]) -> bool:
    ids = _ids_in_tokens(mail)
    if player.id in (ids.get(Purpose.UNSUBSCRIBE), ids.get(Purpose.CONFIRM)):
        return True
    if address_id := ids.get(Purpose.SENT):
        # An answer to an address that was given up since could be anyone's, and is of no use.
        is_orphan = not (ids.get(Purpose.UNSUBSCRIBE) or session.get(Address, address_id))
        return address_id in own or is_orphan
    return mail.subject.endswith(f": goodbye, {player.userid}")


def _ids_in_tokens(mail: Outgoing) -> dict[Purpose, int]:
    """The first number in each of the mail's tokens, such as the id of a player or an address."""
    fields = " ".join(mail.headers.get(name, "") for name in ("List-Unsubscribe", "Message-ID"))
    return {token.purpose: token.numbers[0] for token in find_tokens(fields)}


def _board_of(mail: Outgoing) -> int | None:
    found = _THREAD.match(mail.headers.get("References", ""))
    return int(found[1]) if found else None


def _chat_lines_of(player: Player) -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(map(re.escape, player.userids))}): (.*)\n", re.M)
