"""What the club remembers of an IMAP folder: the mail in it that is not to be read, or not again.

Whatever has no row is unread, so a mail that is put off needs no record, and cannot be lost.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from sqlalchemy import delete, select

from turnpost.server.club.visit import Visit
from turnpost.server.store import Inbox, InboxMail, Unavailable

_UIDS_AT_ONCE = 1000


@dataclass(frozen=True)
class Folder:
    name: str
    #: UIDs mean something only together with this (RFC 9051, 2.3.1.1).
    validity: int

    def is_known(self, visit: Visit) -> bool:
        inbox = visit.session.get(Inbox, self.name)
        return inbox is not None and inbox.validity == self.validity

    def take_stock(self, visit: Visit, marks: Mapping[int, str]) -> None:
        """At the first connection all mail is old. Under new UIDs, old mail is told by its mark."""
        if self.is_known(visit):  # Another server came first.
            return
        if inbox := visit.session.get(Inbox, self.name):
            kept = self._renumbered(visit, marks)
            visit.session.execute(delete(InboxMail).filter_by(inbox=self.name))
            inbox.validity = self.validity
        else:
            kept = dict.fromkeys(marks, False)
            visit.session.add(Inbox(name=self.name, validity=self.validity))
            visit.session.flush()
        visit.session.add_all(
            InboxMail(inbox=self.name, uid=uid, mark=marks[uid], to_delete=to_delete)
            for uid, to_delete in kept.items()
        )

    def noted(self, visit: Visit) -> dict[int, bool]:
        """Each UID that has been dealt with, and whether its mail is to be deleted."""
        rows = select(InboxMail.uid, InboxMail.to_delete).filter_by(inbox=self.name)
        return dict(visit.session.execute(rows).all()) if self.is_known(visit) else {}

    def note(self, visit: Visit, uid: int, mark: str, *, to_delete: bool) -> bool:
        """False if this server or another has had the mail before."""
        if not self.is_known(visit):
            raise Unavailable("another server has found the IMAP folder renumbered")
        if visit.session.get(InboxMail, (self.name, uid)):
            return False
        visit.session.add(InboxMail(inbox=self.name, uid=uid, mark=mark, to_delete=to_delete))
        return True

    def is_to_be_deleted(self, visit: Visit, uid: int) -> bool:
        mail = visit.session.get(InboxMail, (self.name, uid))
        return mail is not None and mail.to_delete

    def forget(self, visit: Visit, gone: Collection[int]) -> None:
        uids = sorted(gone) if self.is_known(visit) else []
        for start in range(0, len(uids), _UIDS_AT_ONCE):
            some = InboxMail.uid.in_(uids[start : start + _UIDS_AT_ONCE])
            visit.session.execute(delete(InboxMail).filter_by(inbox=self.name).where(some))

    def _renumbered(self, visit: Visit, marks: Mapping[int, str]) -> dict[int, bool]:
        old: defaultdict[str, list[bool]] = defaultdict(list)
        rows = select(InboxMail.mark, InboxMail.to_delete).filter_by(inbox=self.name)
        for mark, to_delete in visit.session.execute(rows.order_by(InboxMail.uid)):
            old[mark].append(to_delete)
        return {uid: old[mark].pop(0) for uid, mark in sorted(marks.items()) if old[mark]}
