"""Add languages, proved addresses, time budgets, time zones, ladders, pairings and hints"""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    _set_languages()
    _prove_addresses()
    _bound_waits_and_resend_mail()
    _rank_dropouts()
    _outlast_restores()
    _budget_time()
    _set_time_zones()
    _roll_automatically()
    _play_on_the_page()
    _add_ladders()
    op.add_column("sign_ins", sa.Column("goal", sa.Text()))
    op.add_column("seen", sa.Column("answer", sa.Text()))
    _store_pairings()
    _welcome_imported_players()


def _welcome_imported_players() -> None:
    op.add_column(
        "players",
        sa.Column("is_owed_welcome", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.create_index(op.f("ix_players_is_owed_welcome"), "players", ["is_owed_welcome"])


def _set_languages() -> None:
    op.add_column(
        "players", sa.Column("language", sa.Text(), nullable=False, server_default="default")
    )
    for column in (
        sa.Column("choices", sa.Text(), nullable=False, server_default=""),
        sa.Column("offers_draw", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("conditionals", sa.JSON(), nullable=False, server_default="[]"),
    ):
        op.add_column("questions", column)


def _prove_addresses() -> None:
    op.add_column(
        "addresses", sa.Column("proved", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    # How an address was confirmed is not recorded, and each block must go on covering what it did.
    op.execute("UPDATE addresses SET proved = confirmed")
    op.create_table(
        "held_mail",
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("sealed", sa.Text(), nullable=False),
        sa.Column("lapses_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_held_mail_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("digest", name=op.f("pk_held_mail")),
    )
    op.create_index(op.f("ix_held_mail_lapses_at"), "held_mail", ["lapses_at"])
    op.create_index(op.f("ix_held_mail_player_id"), "held_mail", ["player_id"])


def _bound_waits_and_resend_mail() -> None:
    op.add_column("boards", sa.Column("overdue_since", sa.DateTime()))
    op.drop_column("boards", "retell_at")
    op.add_column("outbox", sa.Column("reset_digest", sa.Text()))
    op.add_column("outbox", sa.Column("bounces", sa.Integer(), nullable=False, server_default="0"))
    op.create_table(
        "sent_copies",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("content", sa.Text(), nullable=False),
        sa.Column("board", sa.Integer()),
        sa.Column("forget_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sent_copies")),
    )
    op.create_index(op.f("ix_sent_copies_forget_at"), "sent_copies", ["forget_at"])


def _rank_dropouts() -> None:
    for name, default in (("is_annulled", sa.false()), ("is_ranked", sa.true())):
        op.add_column(
            "entrants", sa.Column(name, sa.Boolean(), nullable=False, server_default=default)
        )
    # A table that players have seen must not change, and in those all who were out came last.
    op.execute("UPDATE entrants SET is_ranked = false WHERE withdrawal > 0")


def _outlast_restores() -> None:
    op.add_column(
        "boards", sa.Column("earlier_seeds", sa.Text(), nullable=False, server_default="")
    )
    op.add_column(
        "players", sa.Column("departure_marks", sa.Text(), nullable=False, server_default="")
    )


def _budget_time() -> None:
    for name, empty in (("charges", "{}"), ("turn_ends", "[]"), ("extensions", "{}")):
        op.add_column("seats", sa.Column(name, sa.JSON(), nullable=False, server_default=empty))


def _set_time_zones() -> None:
    for column in (
        sa.Column("timezone", sa.Text(), nullable=False, server_default="UTC"),
        sa.Column("digest_hour", sa.Integer(), nullable=False, server_default="7"),
        sa.Column("digest_since", sa.DateTime()),
    ):
        op.add_column("players", column)
    # Whoever has a digest keeps its hour.
    players = sa.table(
        "players",
        sa.column("id"),
        sa.column("digest_hour"),
        sa.column("digest_due", sa.DateTime()),
        sa.column("digest_since", sa.DateTime()),
    )
    daily = sa.select(players.c.id, players.c.digest_due).where(players.c.digest_due.is_not(None))
    for number, due in op.get_bind().execute(daily).all():
        player = players.update().where(players.c.id == number)
        op.execute(player.values(digest_hour=due.hour, digest_since=due - timedelta(days=1)))


def _roll_automatically() -> None:
    op.add_column(
        "seats", sa.Column("autoroll", sa.Boolean(), nullable=False, server_default=sa.false())
    )


def _add_ladders() -> None:
    op.create_table(
        "rungs",
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("idle_seconds", sa.Double(), nullable=False),
        sa.Column("counted_to", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_rungs_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("game", "player_id", name=op.f("pk_rungs")),
    )
    op.create_index(op.f("ix_rungs_player_id"), "rungs", ["player_id"])
    op.create_index(op.f("ix_rungs_counted_to"), "rungs", ["counted_to"])
    targets = {"board_id": "boards.id", "challenger_id": "players.id", "defender_id": "players.id"}
    op.create_table(
        "ladder_challenges",
        *(sa.Column(name, sa.Integer(), nullable=False) for name in targets),
        *(
            sa.ForeignKeyConstraint([name], [target], name=op.f(f"fk_ladder_challenges_{name}"))
            for name, target in targets.items()
        ),
        sa.PrimaryKeyConstraint("board_id", name=op.f("pk_ladder_challenges")),
    )


def _play_on_the_page() -> None:
    op.add_column("seats", sa.Column("moved_on_web_at", sa.DateTime()))
    op.add_column("seats", sa.Column("hint", sa.JSON(none_as_null=True)))


def _store_pairings() -> None:
    for name in ("title", "format_options"):
        op.add_column("tournaments", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    pairings = op.create_table(
        "pairings",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("tournament_id", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("first_id", sa.Integer(), nullable=False),
        sa.Column("second_id", sa.Integer()),
        sa.Column("board_id", sa.Integer()),
        *(
            sa.ForeignKeyConstraint([column], [f"{table}.id"], name=op.f(f"fk_pairings_{column}"))
            for column, table in (
                ("tournament_id", "tournaments"),
                ("first_id", "entrants"),
                ("second_id", "entrants"),
                ("board_id", "boards"),
            )
        ),
    )
    for column in ("tournament_id", "board_id"):
        op.create_index(op.f(f"ix_pairings_{column}"), "pairings", [column])
    for tournament in _rows("SELECT id, rounds_started, is_single, is_together FROM tournaments"):
        op.bulk_insert(pairings, list(_pairings_of(tournament)))
    op.execute(
        "UPDATE tournaments SET title = name, format_options = trim("
        "CASE WHEN is_single THEN '-single ' ELSE '' END"
        " || CASE WHEN is_together THEN '-together' ELSE '' END)"
    )
    op.drop_column("tournaments", "is_single")
    op.drop_column("tournaments", "is_together")


def _pairings_of(tournament: Any) -> Iterator[dict[str, int | None]]:
    """A round robin's schedule so far. A pair's first board belongs to its first meeting."""
    entrants = _rows(
        "SELECT id, player_id, withdrawal FROM entrants WHERE tournament_id = :id ORDER BY id",
        id=tournament.id,
    )
    boards = _rows(
        "SELECT boards.id, swapped, one.player_id AS one, other.player_id AS other FROM boards"
        " JOIN seats AS one ON one.board_id = boards.id AND one.side = 0"
        " JOIN seats AS other ON other.board_id = boards.id AND other.side = 1"
        " WHERE tournament_id = :id ORDER BY boards.id",
        id=tournament.id,
    )
    for number, first, second in _schedule(tournament, entrants):
        pair = {first.player_id, second.player_id}
        if board := next((each for each in boards if {each.one, each.other} == pair), None):
            boards.remove(board)
            if first.player_id != (board.other if board.swapped else board.one):
                first, second = second, first
        elif number > tournament.rounds_started or not (first.withdrawal or second.withdrawal):
            continue
        yield {
            "tournament_id": tournament.id,
            "round": number,
            "first_id": first.id,
            "second_id": second.id,
            "board_id": board.id if board else None,
        }


def _schedule(tournament: Any, entrants: list[Any]) -> Iterator[tuple[int, Any, Any]]:
    """Each meeting with its round, by the circle method."""
    circle = entrants + [None] * (len(entrants) % 2)
    for number in range(1, (len(circle) - 1) * (1 if tournament.is_single else 2) + 1):
        for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one and other:
                yield 1 if tournament.is_together else number, one, other
        circle.insert(1, circle.pop())


def _rows(query: str, **values: int) -> list[Any]:
    return list(op.get_bind().execute(sa.text(query), values))
