"""Add each board's size, seed and secrets, and each seat's place"""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("boards", sa.Column("size", sa.Integer(), nullable=False, server_default="2"))
    op.add_column("boards", sa.Column("seed", sa.Text(), nullable=True))
    op.add_column("boards", sa.Column("rolls", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("boards", sa.Column("masks", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("seats", sa.Column("place", sa.Integer(), nullable=True))
    op.add_column(
        "seats", sa.Column("agrees", sa.Boolean(), nullable=False, server_default=sa.false())
    )
