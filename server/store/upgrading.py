"""Migrates an older club, and keeps a copy of it from before, as a way back."""

import logging
from datetime import datetime, timedelta

from turnpost.server.config.settings import Settings
from turnpost.server.store import schema
from turnpost.server.store.backups import back_up
from turnpost.server.store.database import Database
from turnpost.server.store.files import remove_drafts
from turnpost.server.store.secret import signer_for
from turnpost.server.store.sqlite import Sqlite

log = logging.getLogger(__name__)

#: The copy holds the data of players who leave later, so it must not stay for ever.
_COPY_KEPT = timedelta(days=30)
_COPY = "before-upgrade-from-{}.backup"


def upgrade(settings: Settings, database: Database, revision: str) -> None:
    """Raises SetupError, and migrates nothing, if the copy cannot be made."""
    secret = signer_for(database, settings.secret_file, create=True).secret
    # The writers' lock is held throughout, so that no move falls between the copy and the change.
    with database.migrating() as connection:
        if schema.revision_of(connection) != revision:
            return  # Another server was quicker.
        if isinstance(database, Sqlite):
            # A start that fails again and again must not fill the disk, so the name has no date.
            copy = settings.data_dir / _COPY.format(revision)
            remove_drafts(copy)
            back_up(database, secret, copy, replace=True)
            log.info("Backed up the club to %s, which is kept for %d days", copy, _COPY_KEPT.days)
        schema.migrate(connection)
    log.info("Migrated the database from schema %s to %s", revision, schema.newest_revision())


def erase_old_copies(settings: Settings, now: datetime) -> None:
    for copy in settings.data_dir.glob(_COPY.format("????")):
        if copy.stat().st_mtime <= (now - _COPY_KEPT).timestamp():
            copy.unlink()
            log.info("Erased %s, which was %d days old", copy, _COPY_KEPT.days)
