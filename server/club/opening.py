"""Opens a club, with its rooms wired together."""

from turnpost.games import UnknownGame, registry
from turnpost.server.club import consequences
from turnpost.server.club.privacy import departures
from turnpost.server.club.transaction import Clock, Club, utc_now
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.outgoing import notices
from turnpost.server.referee import snapshots, workers
from turnpost.server.store import open_database, signer_for
from turnpost.server.store.database import closed_on_failure
from turnpost.server.store.files import using_data_dir
from turnpost.templates.loading import use_club_folder


def open_club(settings: Settings, *, create: bool, clock: Clock = utc_now) -> Club:
    """With `create`, make what is missing and migrate. Raises SetupError."""
    workers.leave_out_stuck_plugins()  # It comes first, since a migration may replay boards.
    choose_games(settings)
    with using_data_dir(settings.data_dir, create=create):
        database = open_database(settings, create=create)
        with closed_on_failure(database, f"Cannot open the database {database.name}"):
            signer = signer_for(database, settings.secret_file, create=create)
    snapshots.signing_key = signer.digest("snapshots").encode()
    use_club_folder(settings.templates_dir)
    notices.templates.set_globals(club=settings.branding)
    club = Club(settings, database, signer, consequences.conclude, clock)
    if create:  # The database may have been put back by other means than `turnpost restore`.
        with closed_on_failure(database, f"Cannot open the database {database.name}"):
            departures.repeat(club)
            departures.update_list(club)
    return club


def choose_games(settings: Settings) -> None:
    try:
        registry.offer(settings.games)
    except UnknownGame as error:
        raise SetupError(f"The setting games cannot be used. {error}") from None
