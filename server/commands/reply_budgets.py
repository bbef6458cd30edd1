"""How much one address is answered. What was asked for is never dropped in silence: past a budget,
the mail is put off."""

from collections.abc import Sequence
from dataclasses import replace

from turnpost.server.club.notifications.post import budgets_if_stranger
from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.budgets import Budget
from turnpost.server.club.transaction.refusal import Refusal, TryLater
from turnpost.server.commands.steps import Agenda, MailKind, Step


def within_budget(tx: Transaction, agenda: Agenda) -> Agenda:
    """Pays for the commands that need no password, before anything runs."""
    free = sum(step.is_anonymous for step in agenda.steps)
    if free and not _commands(tx).spend(free):
        if free == len(agenda.steps):
            raise TryLater("Too many commands from this address this hour")
        # Anyone can use up this budget by a forged From, and that must not hold up a move.
        steps = [Step(step.name, _refuse) if step.is_anonymous else step for step in agenda.steps]
        return replace(agenda, steps=steps)
    if all(step.is_query for step in agenda.steps):
        _require_room(budgets_if_stranger(tx))
    return agenda


def _refuse(tx: Transaction) -> None:
    raise Refusal("This address has sent too many commands this hour. Send this one again later.")


def for_answers(tx: Transaction, agenda: Agenda, refused: Sequence[Step]) -> list[Budget]:
    """What each answer counts against. Raises TryLater if a refusal or a query would get none."""
    email = tx.sender.email
    if agenda.kind is MailKind.NOTHING or (agenda.kind is MailKind.CHAT and refused):
        return for_no_command(tx)
    if agenda.kind is not MailKind.COMMAND:  # Past this there is silence too.
        return [Budget(tx, "chat_replies_per_hour", (agenda.kind.name, email))]
    if tx.authenticated is None:
        budgets = budgets_if_stranger(tx)
        if any(not step.is_anonymous for step in refused):
            budgets.append(_commands(tx))
        return _require_room(budgets)
    # A right password does not prove that the address is its owner's.
    is_from_own_address = tx.sender.is_from_own_address(tx.authenticated)
    if refused:
        setting = "commands_per_hour" if is_from_own_address else "stranger_replies_per_hour"
        return _require_room([Budget(tx, setting, ("refusals", email))])
    return [] if is_from_own_address else [Budget(tx, "commands_per_hour", ("copies", email))]


def for_no_command(tx: Transaction) -> list[Budget]:
    """Past these there is silence, which is how a loop with a machine ends."""
    own = Budget(tx, "no_command_replies_per_hour", tx.sender.email)
    return [own, *budgets_if_stranger(tx, "no command")]


def _commands(tx: Transaction) -> Budget:
    return Budget(tx, "commands_per_hour", tx.sender.email)


def _require_room(budgets: list[Budget]) -> list[Budget]:
    if any(budget.left <= 0 for budget in budgets):
        raise TryLater("Too many replies this hour")
    return budgets
