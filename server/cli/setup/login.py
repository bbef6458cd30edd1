"""turnpost login: logs in to the mail host by OAuth."""

from contextlib import closing, suppress

from turnpost.server.cli.options import Config
from turnpost.server.club.opening import open_club
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import Settings, SetupError
from turnpost.server.hosts import oauth
from turnpost.server.outgoing import troubles
from turnpost.server.store import Unavailable


def login(config: Config = None) -> None:
    """Log in to the mailbox and the relay by OAuth. A running server needs no restart."""
    settings = load_settings(config)
    if not settings.uses_oauth:
        raise SetupError(
            "Nothing logs in by OAuth. For that, fill in [oauth], and give [imap] or [delivery] a"
            " username and no password."
        )
    settings.require_filled_in()
    account = next(each.username for each in settings.logins.values() if each.password is None)

    def show(page: str, code: str) -> None:
        print(f"On any device, open {page}, enter {code}, and sign in as {account}.", flush=True)

    oauth.log_in(settings, show)
    print(f"Logged in. The token is in {settings.oauth_file}.")
    _release_held_mail(settings)


def _release_held_mail(settings: Settings) -> None:
    with suppress(SetupError, Unavailable):  # Otherwise the server's next try finds the login.
        club = open_club(settings, create=False)
        with closing(club.database):
            club.run(lambda tx: troubles.clear(tx.session, troubles.Source.RELAY))
