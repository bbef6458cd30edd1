"""The secret's file. The database keeps a digest of it, so that a wrong one is noticed."""

import secrets
from contextlib import suppress
from pathlib import Path

from sqlalchemy.orm import Mapped, mapped_column

from turnpost.server.config.settings import SetupError
from turnpost.server.identity.tokens import Signer
from turnpost.server.store.columns import Model
from turnpost.server.store.database import Database
from turnpost.server.store.files import private_file

_SECRET_BYTES = 32
_ADVICE = "Copy it from another server of this club, or see docs/maintenance.md."


class SecretCheck(Model):
    """One row: a digest by which the secret can be recognised, but not found."""

    __tablename__ = "secret_check"

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str]


def signer_for(database: Database, file: Path, *, create: bool) -> Signer:
    """With `create`, a database that has no secret yet takes this one, made now if need be."""
    with database.writing() if create else database.reading() as session:
        known = session.get(SecretCheck, 1)
        if not file.exists():
            if known or not create:
                raise SetupError(
                    f"{file} is missing, and this database needs that secret. {_ADVICE}"
                )
            with private_file(file) as draft:
                draft.write_text(f"{secrets.token_hex(_SECRET_BYTES)}\n")
        signer = Signer(read_secret(file))
        digest = signer.digest("secret check")
        if known and known.digest != digest:
            raise SetupError(f"{file} is not the secret of this database. {_ADVICE}")
        if create and not known:
            session.add(SecretCheck(id=1, digest=digest))
    return signer


def read_secret(file: Path) -> bytes:
    with suppress(ValueError):
        if len(secret := bytes.fromhex(file.read_text())) == _SECRET_BYTES:
            return secret
    raise SetupError(f"{file} is damaged. {_ADVICE}")
