"""The server's log, on standard error."""

import logging
import re

_LOCAL_PART = re.compile(r"(?<![^\s<:'\"(])([^\s<>@:'\"(])[^\s<>@:]*@")


class _WithoutAddresses(logging.Formatter):
    """Logs travel further than the database does, and a relay's errors quote addresses too."""

    def format(self, record: logging.LogRecord) -> str:
        return _LOCAL_PART.sub(r"\1***@", super().format(record))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_WithoutAddresses("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("turnpost").setLevel(logging.INFO)
