"""The models, the engine and the transaction."""

from turnpost.server.store.boards import (
    PUBLIC,
    Board,
    LogEntry,
    Offer,
    Seat,
    Status,
    WarningFate,
    Watcher,
)
from turnpost.server.store.bookkeeping import Fault, Seen, Spending, Uptime
from turnpost.server.store.columns import Model
from turnpost.server.store.database import Database, Unavailable
from turnpost.server.store.jobs import Job, Task
from turnpost.server.store.ladders import LadderChallenge, Rung
from turnpost.server.store.mail import (
    Broadcast,
    ImapFolder,
    ImapMail,
    MailPriority,
    Outgoing,
    Progress,
    Question,
    Rank,
    Sent,
    SentCopy,
    Trouble,
    Unsubscribe,
)
from turnpost.server.store.opening import NoClub, open_database
from turnpost.server.store.players import (
    AccountState,
    Address,
    Ban,
    Erasure,
    HeldMail,
    Invitation,
    Mute,
    Player,
    Rating,
    SignIn,
    SignInState,
)
from turnpost.server.store.secret import signer_for
from turnpost.server.store.tournaments import Entrant, Pairing, Removal, Tournament

__all__ = [
    "PUBLIC",
    "AccountState",
    "Address",
    "Ban",
    "Board",
    "Broadcast",
    "Database",
    "Entrant",
    "Erasure",
    "Fault",
    "HeldMail",
    "ImapFolder",
    "ImapMail",
    "Invitation",
    "Job",
    "LadderChallenge",
    "LogEntry",
    "MailPriority",
    "Model",
    "Mute",
    "NoClub",
    "Offer",
    "Outgoing",
    "Pairing",
    "Player",
    "Progress",
    "Question",
    "Rank",
    "Rating",
    "Removal",
    "Rung",
    "Seat",
    "Seen",
    "Sent",
    "SentCopy",
    "SignIn",
    "SignInState",
    "Spending",
    "Status",
    "Task",
    "Tournament",
    "Trouble",
    "Unavailable",
    "Unsubscribe",
    "Uptime",
    "WarningFate",
    "Watcher",
    "open_database",
    "signer_for",
]
