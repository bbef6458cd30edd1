"""What one of doctor's checks found."""

from dataclasses import dataclass
from enum import StrEnum, auto


class Health(StrEnum):
    OK = auto()
    #: The club works, but could be safer, or more of its mail could arrive.
    ADVICE = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Finding:
    check: str
    health: Health
    found: str
    #: What the admin should do about it. The JSON output has these names.
    mend: str | None


@dataclass(frozen=True)
class Check:
    name: str

    def ok(self, found: str) -> Finding:
        return Finding(self.name, Health.OK, found, None)

    def advice(self, found: str, mend: str) -> Finding:
        return Finding(self.name, Health.ADVICE, found, mend)

    def failed(self, found: object, mend: str) -> Finding:
        return Finding(self.name, Health.FAILED, str(found), mend)
