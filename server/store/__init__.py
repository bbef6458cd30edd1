"""The models, the engine and the transaction."""

from turnpost.server.store.boards import (
    Board,
    Chat,
    Entrant,
    Job,
    Offer,
    Seat,
    Status,
    Task,
    Tournament,
    Watcher,
)
from turnpost.server.store.columns import Model
from turnpost.server.store.database import Database, Unavailable, open_database
from turnpost.server.store.mail import Fault, Outgoing, Progress, Seen, Spending, Uptime
from turnpost.server.store.players import Address, Invitation, Player, Rating, Standing

__all__ = [
    "Address",
    "Board",
    "Chat",
    "Database",
    "Entrant",
    "Fault",
    "Invitation",
    "Job",
    "Model",
    "Offer",
    "Outgoing",
    "Player",
    "Progress",
    "Rating",
    "Seat",
    "Seen",
    "Spending",
    "Standing",
    "Status",
    "Task",
    "Tournament",
    "Unavailable",
    "Uptime",
    "Watcher",
    "open_database",
]
