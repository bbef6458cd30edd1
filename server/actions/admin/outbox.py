"""Mail that waits or has failed."""

from dataclasses import replace

from turnpost.server.actions.admin import admin_action, done, table
from turnpost.server.actions.declaring import Call, Field
from turnpost.server.actions.fields import read_count
from turnpost.server.actions.results import AdminResult
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.faults import latest_faults
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing import outbox, quota, troubles
from turnpost.server.store import MailPriority, Outgoing, Progress
from turnpost.server.store.columns import LARGEST_ID


def _look_up_mail(call: Call, number: int | None) -> Outgoing | None:
    if number is None:
        return None
    if number <= LARGEST_ID and (mail := call.tx.session.get(Outgoing, number)):
        return mail
    raise Refusal(f"There is no mail {number} in the outbox. It may have been sent.")


MAIL = Field("mail", "ID", read=read_count, look_up=_look_up_mail)


def _why_it_waits(mail: Outgoing, held: list[MailPriority]) -> str | None:
    if mail.progress is Progress.POSTPONED:
        return "It waits a few minutes, since its reader is playing on the web"
    return "It waits for room under the daily limit" if mail.priority in held else None


@admin_action("outbox list", is_query=True)
def list_(tx: Transaction) -> AdminResult:
    """What waits and what has failed, and why."""
    held = quota.allowance(tx.session, tx.settings.delivery.daily_limit, tx.now).held
    rows = [
        {
            "id": mail.id,
            "to": mail.recipient,
            "subject": mail.subject,
            "status": mail.progress.value,
            "queued": mail.queued_at,
            "tries": mail.tries,
            "error": mail.error or _why_it_waits(mail, held),
        }
        for mail in outbox.unsent(tx.session)
    ]
    return table(rows, if_none="The outbox is empty.")


@admin_action(
    "outbox retry",
    replace(MAIL, usage="[ID]"),
    Field("everything", "--all", "Every mail in the outbox."),
)
def retry(tx: Transaction, mail: Outgoing | None, everything: bool) -> AdminResult:
    """Try a mail again now, even one that was given up on."""
    if everything == (mail is not None):
        raise Refusal("Name one mail by its id, or give --all.")
    mails = [mail] if mail else outbox.unsent(tx.session)
    for each in mails:
        outbox.retry(each, tx.now)
    troubles.clear(tx.session, troubles.Source.RELAY)  # A server that holds mail tries at once.
    if everything:
        troubles.clear(tx.session, troubles.Source.BOUNCE)
    return done(f"Mails to be tried again: {len(mails)}.", {"retried": [m.id for m in mails]})


@admin_action("outbox drop", MAIL)
def drop(tx: Transaction, mail: Outgoing) -> AdminResult:
    """Erase a mail without sending it."""
    outbox.drop(tx.session, mail)
    return done(f"Mail {mail.id} is dropped.", {"dropped": [mail.id]})


@admin_action("faults", is_query=True)
def faults(tx: Transaction) -> AdminResult:
    """Incoming mail that hit a bug, and boards on which a game's code failed."""
    rows = [
        {
            "from": fault.sender,
            "board": fault.board,
            "tries": fault.count,
            "last": fault.last_at,
            "trace": fault.trace,
        }
        for fault in latest_faults(tx)
    ]
    return table(rows, if_none="No mail has hit a bug, and no game has failed.")
