"""Moving a club in."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from turnpost.server.actions.admin import admin_action
from turnpost.server.actions.declaring import Field
from turnpost.server.actions.results import AdminResult
from turnpost.server.club.moving_in.admitting import admit
from turnpost.server.club.moving_in.checking import Entry, check
from turnpost.server.club.moving_in.spreadsheet import Sheet, read_sheet
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.phrases import counted


@admin_action(
    "players import",
    Field("file", "FILE"),
    Field("game", "--game GAME", "The game of each row that names none."),
    Field("resend", "--resend", "Mail a way in again to those who have no password yet."),
    Field("dry_run", "--dry-run", "Only say what would be done."),
    is_query=True,
)
def import_(
    tx: Transaction, file: bytes, game: str | None, resend: bool, dry_run: bool
) -> AdminResult:
    """Add the members in a spreadsheet's CSV, and mail each new one a way in.

    The columns are userid, address, and optionally game and rating. With a header row they may
    stand in any order. If any row is faulty, nothing is done. The same file may be run again.
    """
    sheet = read_sheet(file)
    entries = check(tx, [replace(row, game=row.game or game or "") for row in sheet.rows])
    rows = [_row(entry) for entry in entries]
    faulty = [entry for entry in entries if entry.faults]
    data = {"imported": not (faulty or dry_run), "rows": rows, "ignored": sheet.ignored_headings}
    if faulty:
        failure = f"Nothing was imported or sent, because of {counted(len(faulty), 'faulty row')}."
        return AdminResult(data, [*_faults(faulty), *_about_columns(sheet)], failure=failure)
    change = None if dry_run else partial(admit, entries=entries, resend=resend)
    outcome = _outcome(entries, resend, dry_run)
    return AdminResult(
        data, [rows, *_about_columns(sheet), outcome, *_about_mail(tx)], change=change
    )


def _faults(entries: Sequence[Entry]) -> list[str]:
    """One that many rows share is said once, so that it does not bury the others."""
    lines: defaultdict[str, list[str]] = defaultdict(list)
    for entry in entries:
        for fault in entry.faults:
            lines[fault].append(str(entry.line))
    return [
        f"{'Lines' if at[1:] else 'Line'} {', '.join(at)}: {fault}" for fault, at in lines.items()
    ]


def _row(entry: Entry) -> dict[str, Any]:
    return {
        "line": entry.line,
        "userid": entry.userid or None,
        "address": entry.address or None,
        "game": entry.game or None,
        "rating": entry.rating and round(entry.rating),
        "result": "faulty" if entry.faults else _result(entry),
        "note": " ".join(entry.faults) or _note(entry),
    }


def _result(entry: Entry) -> str:
    if entry.is_outdated:
        return "skipped"
    return "member" if entry.is_member else "new"


def _note(entry: Entry) -> str | None:
    if entry.is_outdated:
        return "Imported before, and has since left or changed userid or address."
    if not entry.rating or entry.present_rating in (None, entry.rating):
        return None
    if entry.has_played:
        return f"Keeps the rating {entry.present_rating:.0f}, which comes from boards here."
    return f"Replaces the rating {entry.present_rating:.0f}."


def _about_columns(sheet: Sheet) -> list[str]:
    if not sheet.has_header:
        return [
            "No header names a userid and an address, so the columns were read as userid, address,"
            " game and rating."
        ]
    ignored = ", ".join(repr(heading[:60]) for heading in sheet.ignored_headings)
    return [f"These columns were not read: {ignored}."] if ignored else []


def _outcome(entries: Sequence[Entry], resend: bool, dry_run: bool) -> str:
    new = counted(len({e.userid for e in entries if _result(e) == "new"}), "new member")
    if dry_run:
        return f"This would add and mail {new}. Nothing was changed or sent."
    whom = "everyone on the list who has no password" if resend else "each new member"
    return f"Added {new}. While the server runs, it mails a way in to {whom}."


def _about_mail(tx: Transaction) -> list[str]:
    if tx.settings.delivery.method == "maildir":
        return [
            f"This club sends no real mail yet, so its mail only goes into {tx.settings.maildir}."
            " Once it does, run this command again with --resend."
        ]
    if tx.settings.delivery.daily_limit:
        return ["These mails take at most half of the daily limit, so they may need some days."]
    return []
