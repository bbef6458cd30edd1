"""While the club itself is in trouble, all mail is held. Now and then one mail is tried."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from turnpost.server.outgoing.blame import Blame
from turnpost.server.outgoing.carriers import Undelivered

#: For each kind of trouble, the first pause between tries and the longest. Each pause doubles.
_PAUSES = {
    Blame.CARRIER: (timedelta(seconds=5), timedelta(minutes=1)),
    Blame.ACCOUNT: (timedelta(seconds=5), timedelta(minutes=5)),
    Blame.QUOTA: (timedelta(minutes=1), timedelta(minutes=15)),
}


@dataclass(eq=False)
class Hold:
    failure: Undelivered
    tried_at: datetime
    tries: int = 0

    def is_pausing(self, now: datetime) -> bool:
        first, longest = _PAUSES[self.failure.blame]
        pause: timedelta = min(first * 2 ** min(self.tries, 10), longest)
        return abs(now - self.tried_at) < pause
