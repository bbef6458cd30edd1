"""turnpost outbox and turnpost faults: mail that did not get out, or in."""

from typing import Annotated

import typer

from turnpost.server.cli.options import Config, Json, existing_club, print_done, print_rows
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.faults import latest_faults
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.outgoing import outbox, quota, troubles
from turnpost.server.store import Outgoing
from turnpost.server.store.columns import LARGEST_ID

app = typer.Typer(no_args_is_help=True, help="Mail that waits or has failed.")


@app.command("list")
def list_(as_json: Json = False, config: Config = None) -> None:
    """What waits and what has failed, and why."""
    with existing_club(config).looking() as tx:
        held = quota.allowance(tx.session, tx.settings.delivery.daily_limit, tx.now).held
        rows = [
            {
                "id": mail.id,
                "to": mail.recipient,
                "subject": mail.subject,
                "status": mail.progress.value,
                "queued": mail.queued_at,
                "tries": mail.tries,
                "error": mail.error
                or ("It waits for room under the daily limit" if mail.need in held else None),
            }
            for mail in outbox.unsent(tx.session)
        ]
    print_rows(rows, as_json=as_json, if_none="The outbox is empty.")


@app.command()
def retry(
    number: Annotated[int | None, typer.Argument(metavar="[ID]")] = None,
    all_: Annotated[bool, typer.Option("--all", help="Every mail in the outbox.")] = False,
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Try a mail again now, even one that was given up on."""
    if all_ == (number is not None):
        raise Refusal("Name one mail by its id, or give --all.")

    def work(tx: Transaction) -> list[int]:
        mails = outbox.unsent(tx.session) if number is None else [_mail(tx, number)]
        for mail in mails:
            outbox.retry(mail, tx.now)
        for source in troubles.Source if all_ else [troubles.Source.RELAY]:
            troubles.clear(tx.session, source)  # A server that holds mail then tries at once.
        return [mail.id for mail in mails]

    retried = existing_club(config).run(work)
    print_done(f"Mails to be tried again: {len(retried)}.", {"retried": retried}, as_json=as_json)


@app.command()
def drop(
    number: Annotated[int, typer.Argument(metavar="ID")],
    as_json: Json = False,
    config: Config = None,
) -> None:
    """Erase a mail without sending it."""
    existing_club(config).run(lambda tx: outbox.drop(tx.session, _mail(tx, number)))
    print_done(f"Mail {number} is dropped.", {"dropped": [number]}, as_json=as_json)


def _mail(tx: Transaction, number: int) -> Outgoing:
    if 0 < number <= LARGEST_ID and (mail := tx.session.get(Outgoing, number)):
        return mail
    raise Refusal(f"There is no mail {number} in the outbox. It may have been sent.")


def faults(as_json: Json = False, config: Config = None) -> None:
    """Incoming mail that hit a bug, and boards on which a game's code failed."""
    with existing_club(config).looking() as tx:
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
    print_rows(rows, as_json=as_json, if_none="No mail has hit a bug, and no game has failed.")
