"""Rate limits, which stop mail loops and forged senders."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, select

from turnpost.server.club.transaction import Transaction
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.store import Player, Spending

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)

_USED = select(Spending.used).where(
    Spending.key == bindparam("key"), Spending.forget_at > bindparam("now")
)
_SPENDING = select(Spending).where(Spending.key == bindparam("key"))


@dataclass(frozen=True)
class Budget:
    """One of the `[budgets]` settings, as it applies to one address or player, or to all.

    Its hour or day starts with the first use.
    """

    tx: Transaction
    setting: str
    whose: object = ""
    #: The limit is the setting divided by this.
    share: int = 1

    @property
    def limit(self) -> int:
        return max(int(getattr(self.tx.settings.budgets, self.setting)) // self.share, 1)

    @property
    def left(self) -> int:
        asked = {"key": self._key, "now": self.tx.now}
        self.tx.session.flush()
        return self.limit - (self.tx.session.connection().scalar(_USED, asked) or 0)

    def spend(self, amount: int = 1) -> bool:
        """Use some of the budget, if that much is left."""
        row = self._row()
        if row is None:
            row = Spending(key=self._key, used=0, forget_at=self.tx.now)
            self.tx.session.add(row)
        if row.forget_at <= self.tx.now:
            row.used = 0
            row.forget_at = self.tx.now + (HOUR if self.setting.endswith("_hour") else DAY)
        if row.used + amount > self.limit:
            return False
        row.used += amount
        return True

    def refill(self) -> None:
        if row := self._row():
            row.used = 0

    @property
    def _key(self) -> str:
        return self.tx.signer.digest(self.setting, self.whose)

    def _row(self) -> Spending | None:
        return self.tx.session.scalar(_SPENDING, {"key": self._key})


def stranger_budgets(tx: Transaction, email: str, purpose: str) -> list[Budget]:
    """For mail to an address that holds no player. Each purpose has its own, so that spam cannot
    use up a newcomer's."""
    return [
        Budget(tx, "stranger_replies_per_hour", (purpose, email)),
        Budget(tx, "all_stranger_replies_per_hour", purpose),
    ]


def spend_all(budgets: list[Budget]) -> bool:
    """Use one of each budget, or none if any is used up."""
    return all(budget.left > 0 for budget in budgets) and all(b.spend() for b in budgets)


def spend_on_new_address(tx: Transaction, email: str) -> None:
    """For a request or an invitation to an address that no player has confirmed."""
    theirs, everyones = stranger_budgets(tx, email, "requests")
    if tx.authenticated:
        budgets = [theirs, Budget(tx, "stranger_replies_per_hour", ("by", tx.authenticated.userid))]
    else:  # The budgets for signups cover the sender's own address.
        budgets = [theirs] if email == tx.sender.email else [theirs, everyones]
    if not spend_all(budgets):
        raise Refusal("We have written to too many new addresses this hour. Try again later.")


def spend_on_costly_action(tx: Transaction, player: Player | None, amount: int) -> None:
    """For an action that can cause much mail or thought.

    With no player proved, the address pays, so that a forged From uses up no player's budget.
    """
    payer = player.userid if player else tx.sender.email
    budget = Budget(tx, "commands_per_hour", ("asked by", payer))
    if not budget.spend(amount):
        raise Refusal(
            f"A player may ask for {budget.limit} boards, hints and analyses an hour."
            " Try again later."
        )
