"""Give removals and unsubscribes their own tables, and make each analysis agree with itself"""

from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    _add_removals_and_unsubscribes()
    _convert_analyses()
    op.alter_column("seats", "is_unaware", new_column_name="is_hidden_by_mute")
    op.create_index(op.f("ix_boards_status_id"), "boards", ["status", "id"])


def _add_removals_and_unsubscribes() -> None:
    op.create_table(
        "removals",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("forget_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_removals")),
    )
    op.create_index(op.f("ix_removals_forget_at"), "removals", ["forget_at"])
    op.create_table(
        "unsubscribes",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_unsubscribes")),
        sqlite_with_rowid=False,
    )
    # Both were kept in `seen`, where a digest does not show what it stands for. All that we know
    # is that a removal lapses and an unsubscribe does not, so each table gets every row that may
    # belong in it. The surplus matches no player or address, since a digest covers its purpose.
    op.execute(
        "INSERT INTO removals (digest, forget_at)"
        " SELECT key, forget_at FROM seen WHERE forget_at IS NOT NULL"
    )
    op.execute("INSERT INTO unsubscribes (digest) SELECT key FROM seen WHERE forget_at IS NULL")


def _convert_analyses() -> None:
    """Early versions stored each move as it was judged alone, and reconciled them on reading.

    Later ones stored the same fields already reconciled, and those come out as they went in.
    """
    connection = op.get_bind()
    boards = sa.table("boards", sa.column("id"), sa.column("analysis", sa.JSON()))
    analysed = sa.select(boards.c.id).where(boards.c.analysis.is_not(None))
    for number in connection.scalars(analysed).all():
        is_this = boards.c.id == number
        steps = connection.execute(sa.select(boards.c.analysis).where(is_this)).scalar_one()
        # Steps have numbers in a game with dice or secrets, where each is meant to stand alone.
        if steps and "number" not in steps[0]:
            connection.execute(sa.update(boards).where(is_this).values(analysis=_reconciled(steps)))


# The rest is the reasoning of `games.review` at this revision. It is repeated here, because that
# module may change and a revision may not.

#: Stands for all the moves of a position that were not stored.
_OTHERS = ""
_OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win", None: None}


@dataclass(frozen=True)
class _Verdict:
    move: str
    result: str | None
    plies: int
    estimate: float

    def rank(self) -> tuple[float, float]:
        return self.estimate, -self.estimate * self.plies


class _Choice:
    """A position of the game, and what is known of its moves."""

    def __init__(self, step: dict[str, Any]) -> None:
        played, best = _Verdict(**step["played"]), _Verdict(**step["best"])
        # Of the other moves we know only that none was rated above the best.
        others = replace(best, move=_OTHERS, result="loss" if best.result == "loss" else None)
        self.side, self.move = step["side"], played.move
        self.verdicts = {verdict.move: verdict for verdict in (best, played, others)}

    def learn(self, new: _Verdict) -> None:
        """Take a deeper verdict. A proof gives way only to a shorter proof."""
        old = self.verdicts[new.move]
        if not old.result or (new.result == old.result and new.plies < old.plies):
            self.verdicts[new.move] = new

    def worth(self) -> _Verdict:
        """One move proves a win, but it takes all of them to prove a draw or a loss."""
        verdicts = self.verdicts.values()
        best = max(verdicts, key=lambda verdict: (verdict.result == "win", verdict.rank()))
        is_proved = best.result == "win" or all(verdict.result for verdict in verdicts)
        return best if is_proved else _Verdict(_OTHERS, None, 0, best.estimate)

    def as_step(self) -> dict[str, Any]:
        played = self.verdicts[self.move]
        named = (verdict for verdict in self.verdicts.values() if verdict.move != _OTHERS)
        best = max(played, *named, key=_Verdict.rank)
        return {"side": self.side, "played": asdict(played), "best": asdict(best)}


def _reconciled(steps: list[dict[str, Any]]) -> list[dict[str, Any]]:
    choices = [_Choice(step) for step in steps]
    pairs = list(pairwise(choices))
    for choice, following in reversed(pairs):
        _carry_worth_back(choice, following)
    for choice, following in pairs:
        _carry_proof_forward(choice, following)
    return [choice.as_step() for choice in choices]


def _carry_worth_back(choice: _Choice, following: _Choice) -> None:
    worth = following.worth()
    plies = worth.plies + 1 if worth.result in ("win", "loss") else 0
    if following.side == choice.side:
        choice.learn(_Verdict(choice.move, worth.result, plies, worth.estimate))
    else:
        choice.learn(_Verdict(choice.move, _OPPOSITE[worth.result], plies, -worth.estimate))


def _carry_proof_forward(choice: _Choice, following: _Choice) -> None:
    proof = choice.verdicts[choice.move]
    for verdict in list(following.verdicts.values()):
        if proof.result == "draw":
            following.learn(_Verdict(verdict.move, None, 0, min(verdict.estimate, 0.0)))
        elif proof.result == ("loss" if following.side == choice.side else "win"):
            following.learn(_Verdict(verdict.move, "loss", proof.plies - 1, -1.0))
