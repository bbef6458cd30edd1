"""Takes what is a leaving player's out of the outbox, whether it waits or has failed.

A mail's tokens and thread say whose it is. Its words would not, since a userid can be any word.
"""

import re
from collections.abc import Collection, Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from turnpost.server.identity.tokens import Purpose, find_tokens
from turnpost.server.outgoing import outbox
from turnpost.server.store import Address, Invitation, Outgoing, Player, Progress, Trouble

_THREAD = re.compile(r"<board-(\d+)@")


def drop_mail_to(session: Session, addresses: Sequence[Address]) -> None:
    """Not that of another player who has the same address."""
    ids, emails = [a.id for a in addresses], [a.email for a in addresses]
    for mail in session.scalars(select(Outgoing).where(Outgoing.recipient.in_(emails))).all():
        if _named_by(mail).get(Purpose.SENT) in ids:
            outbox.drop(session, mail)


def unsent_words(session: Session, player: Player) -> list[str]:
    said = _said_by(player)
    return [line for mail in outbox.unsent(session) for line in said.findall(mail.text)]


def purge(session: Session, player: Player) -> set[str]:
    """The mail to them and from them goes. Others' boards still go out, without their chat.

    Returns the addresses, of now and before, that are no one else's.
    """
    mails, own = outbox.unsent(session), {address.id for address in player.addresses}
    invitations = set(session.scalars(select(Invitation.id).filter_by(host_id=player.id)))
    to_them = {mail for mail in mails if _is_to(session, mail, player, own)}
    emails = {address.email for address in player.addresses} | {m.recipient for m in to_them}
    others = select(Address.email).where(Address.confirmed, Address.player_id != player.id)
    emails -= set(session.scalars(others.where(Address.email.in_(emails))))
    said = _said_by(player)
    for mail in mails:
        named, text = _named_by(mail), said.sub("", mail.text)
        is_from_them = named.get(Purpose.MESSAGE) == player.id
        is_from_them |= named.get(Purpose.INVITATION) in invitations
        is_only_chat = text != mail.text and _board_of(mail) and not mail.shows_board
        if mail in to_them or mail.recipient in emails or is_from_them or is_only_chat:
            session.delete(mail)
        elif text != mail.text and Purpose.MESSAGE not in named:
            mail.text, mail.html, mail.picture = text, None, None
    for email in emails:
        session.execute(delete(Trouble).where(Trouble.reason.icontains(email, autoescape=True)))
    return emails


def unname(
    session: Session, boards: Collection[int], userid: re.Pattern[str], nameless: str
) -> list[tuple[int, str]]:
    """Drop the mail of these boards, and rewrite the lists and tables that hold the userid.

    Returns the board and recipient of each dropped mail that was still to go.
    """
    owed = []
    listed = re.compile(rf"^[|*] .*{userid.pattern}|^Subject: .*tournament", re.M | re.I)
    for mail in outbox.unsent(session):
        board = _board_of(mail)
        if board and board in boards:
            owed += [(board, mail.recipient)] if mail.progress is Progress.WAITING else []
            session.delete(mail)
        elif board is None and Purpose.MESSAGE not in _named_by(mail):
            whole = f"Subject: {mail.subject}\n{mail.text}"
            numbers = map(int, re.findall(r"board (\d{1,9})\b", whole))
            if userid.search(whole) and (listed.search(whole) or set(numbers) & set(boards)):
                mail.subject, mail.text = (
                    userid.sub(nameless, t) for t in (mail.subject, mail.text)
                )
                mail.html = mail.picture = None
                if mail.attachment:
                    mail.attachment = [userid.sub(nameless, part) for part in mail.attachment]
    return list(dict.fromkeys(owed))


def _is_to(session: Session, mail: Outgoing, player: Player, own: Collection[int]) -> bool:
    named = _named_by(mail)
    if player.id in (named.get(Purpose.UNSUBSCRIBE), named.get(Purpose.CONFIRM)):
        return True
    if address_id := named.get(Purpose.SENT):
        # An answer to an address that was given up since could be anyone's, and is of no use.
        is_orphan = not (named.get(Purpose.UNSUBSCRIBE) or session.get(Address, address_id))
        return address_id in own or is_orphan
    return mail.subject.endswith(f": goodbye, {player.userid}")


def _named_by(mail: Outgoing) -> dict[Purpose, int]:
    """The first number of each of its tokens."""
    fields = " ".join(mail.headers.get(name, "") for name in ("List-Unsubscribe", "Message-ID"))
    return {token.purpose: token.numbers[0] for token in find_tokens(fields)}


def _board_of(mail: Outgoing) -> int | None:
    found = _THREAD.match(mail.headers.get("References", ""))
    return int(found[1]) if found else None


def _said_by(player: Player) -> re.Pattern[str]:
    return re.compile(rf"^(?:{'|'.join(map(re.escape, player.userids))}): (.*)\n", re.M)
