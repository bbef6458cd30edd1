"""Each game's ladder: who stands where, and who has challenged whom."""

from typing import TYPE_CHECKING

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from turnpost.server.store.columns import Model
from turnpost.server.store.players import Player

if TYPE_CHECKING:
    from turnpost.server.store.boards import Board


class Rung(Model):
    """A player's place on one game's ladder."""

    __tablename__ = "rungs"

    game: Mapped[str] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    #: This only sorts the rungs, the top one first. It may have gaps, so it is never shown.
    position: Mapped[int]
    #: For how long the player could have played on this ladder, and has not.
    idle_seconds: Mapped[float] = mapped_column(default=0)
    #: The server's running time up to which that has been counted.
    counted_to: Mapped[float] = mapped_column(index=True)

    player: Mapped[Player] = relationship(lazy="joined")


class LadderChallenge(Model):
    """A board that is played for a rung. It names players, since seats change hands in a swap."""

    __tablename__ = "ladder_challenges"

    board_id: Mapped[int] = mapped_column(ForeignKey("boards.id"), primary_key=True)
    challenger_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    defender_id: Mapped[int] = mapped_column(ForeignKey("players.id"))

    board: Mapped["Board"] = relationship(back_populates="ladder_challenge")
    challenger: Mapped[Player] = relationship(foreign_keys=challenger_id)
    defender: Mapped[Player] = relationship(foreign_keys=defender_id)
