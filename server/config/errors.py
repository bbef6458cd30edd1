"""The error for all that the admin must mend."""

from collections.abc import Iterator
from contextlib import contextmanager


class SetupError(Exception):
    """The admin must mend something. The message is one line that says what."""

    @property
    def cause_and_advice(self) -> tuple[str, str]:
        """The message in two parts, of which the advice is its last sentence."""
        cause, _, advice = str(self).rpartition(". ")
        return (f"{cause}.", advice) if cause else (advice, "Mend that, and try again.")


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Turns a failed import of an optional library into advice."""
    try:
        yield
    except ImportError:
        raise SetupError(
            f"{feature} needs turnpost[{extra}]. Install Turnpost again with that extra,"
            f" as in: pip install '.[{extra}]'"
        ) from None
