"""Drafts the next revision from the models: python -m turnpost.migrations "Add clubs"."""

import sys
from typing import Any, Literal

from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import TypeDecorator, create_engine

from turnpost.server.store.schema import alembic_config


def plain_types(kind: str, item: Any, _context: object) -> str | Literal[False]:
    # A revision never changes, so it must not import our own column types, which may.
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


with create_engine("sqlite://").begin() as connection:
    config = alembic_config(connection)
    config.attributes["render_item"] = plain_types
    command.upgrade(config, "head")
    number = int(ScriptDirectory.from_config(config).get_current_head() or 0) + 1
    command.revision(config, sys.argv[1], autogenerate=True, rev_id=f"{number:04}")
