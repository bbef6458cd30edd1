"""Add sign-ins, each board's last move, and how far each player has read its chat"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "sign_ins",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.String(16), nullable=False),
        sa.Column("key_generation", sa.Integer(), nullable=False),
        sa.Column("lapses_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("fk_sign_ins_player_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sign_ins")),
    )
    op.create_index(op.f("ix_sign_ins_player_id"), "sign_ins", ["player_id"])
    op.create_index(op.f("ix_sign_ins_lapses_at"), "sign_ins", ["lapses_at"])

    op.add_column("seats", sa.Column("chat_read", sa.Integer(), nullable=False, server_default="0"))
    # The chat so far has gone out by mail.
    op.execute("UPDATE seats SET chat_read = (SELECT logged FROM boards WHERE id = board_id)")

    long_ago = "2000-01-01 00:00:00.000000"
    op.add_column(
        "boards", sa.Column("moved_at", sa.DateTime(), nullable=False, server_default=long_ago)
    )
    op.execute(
        "UPDATE boards SET moved_at = COALESCE("
        "(SELECT max(at) FROM events WHERE board_id = boards.id AND kind = 'moved'), started_at)"
    )
    op.create_index(op.f("ix_boards_moved_at"), "boards", ["moved_at"])
