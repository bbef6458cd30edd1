"""What follows from a step: one command, one click, or one board's turn with the clocks."""

from turnpost.server.club.competition import ladder_play, results
from turnpost.server.club.computer import jobs
from turnpost.server.club.notifications import post
from turnpost.server.club.notifications.news import tell
from turnpost.server.club.notifications.post import MailBatch
from turnpost.server.club.transaction import Transaction


def end_step(tx: Transaction) -> MailBatch:
    """Let ratings, tournaments, ladders and the computer follow the step's events. Tell them."""
    results.apply_results(tx)
    ladder_play.apply_results(tx)
    jobs.schedule_moves(tx)
    events, tx.events = tx.events, []
    return tell(tx, events)


def conclude(tx: Transaction) -> None:
    """End a transaction's last step, and queue its mail."""
    if tx.events:
        batch = end_step(tx)
        # Only the computer answers here. A stranger's analyses count against a stranger's budgets.
        budgets = post.budgets_if_stranger(tx) if batch.answers and not tx.authenticated else []
        post.send(tx, batch, budgets)
