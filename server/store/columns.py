"""The base of all models, and the column types that SQLite and PostgreSQL store alike."""

import secrets
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import DateTime, Dialect, Enum, MetaData, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Session

#: A larger number overflows an SQL integer, so it cannot even be looked for.
LARGEST_ID = 2**31 - 1


class UtcDateTime(TypeDecorator[datetime]):
    """A time in UTC. SQLite has no time zones, so both databases store it without one."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class SpaceSeparated(TypeDecorator[tuple[str, ...]]):
    """Words that hold no space, such as moves, stored as one readable line."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: tuple[str, ...] | None, dialect: Dialect) -> str | None:
        return None if value is None else " ".join(value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> tuple[str, ...] | None:
        return None if value is None else tuple(value.split())


class Model(DeclarativeBase):
    # Named constraints are what lets a later revision alter a table in SQLite.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: UtcDateTime,
        tuple[str, ...]: SpaceSeparated,
        StrEnum: Enum(
            StrEnum,
            native_enum=False,
            length=16,
            values_callable=lambda members: [member.value for member in members],
        ),
    }


def random_id(session: Session, model: type[Model]) -> int:
    """Pick an id for a row that a token names. After a restore, a counter would repeat ids."""
    while session.get(model, number := secrets.randbelow(LARGEST_ID)):
        pass
    return number
