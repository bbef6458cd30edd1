"""Tournaments, with their entrants and pairings."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from turnpost.server.store.boards import Board, Status
from turnpost.server.store.columns import Model
from turnpost.server.store.players import Player


class Tournament(Model):
    __tablename__ = "tournaments"

    id: Mapped[int] = mapped_column(primary_key=True)
    #: For commands and addresses, as in `spring-cup`.
    name: Mapped[str] = mapped_column(unique=True)
    #: As its creator wrote it, as in `Spring Cup`.
    title: Mapped[str]
    game: Mapped[str]
    #: The options of each board, and those that choose the format, such as `-swiss=5`.
    options: Mapped[tuple[str, ...]]
    format_options: Mapped[tuple[str, ...]]
    creator_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    status: Mapped[Status]
    rounds_started: Mapped[int] = mapped_column(default=0)

    creator: Mapped[Player] = relationship()
    #: From the start on, these are in the order of their seeds.
    entrants: Mapped[list["Entrant"]] = relationship(
        cascade="all, delete-orphan", order_by="Entrant.id"
    )
    pairings: Mapped[list["Pairing"]] = relationship(order_by="Pairing.id")
    boards: Mapped[list[Board]] = relationship(back_populates="tournament", order_by=Board.id)

    @property
    def players(self) -> list[Player]:
        return [entrant.player for entrant in self.entrants]

    @property
    def staying(self) -> list[Player]:
        return [entrant.player for entrant in self.entrants if not entrant.withdrawal]


class Entrant(Model):
    __tablename__ = "entrants"

    id: Mapped[int] = mapped_column(primary_key=True)
    tournament_id: Mapped[int] = mapped_column(ForeignKey("tournaments.id"), index=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id"))
    #: This is 0 until they are out, and then 1 for the first to go, 2 for the second, and so on.
    withdrawal: Mapped[int] = mapped_column(default=0)
    #: How many boards they have lost on time without a move.
    absences: Mapped[int] = mapped_column(default=0)
    #: They were out before half of a round robin's games, so none of those counts in the table.
    is_annulled: Mapped[bool] = mapped_column(default=False)
    #: If not, they come last. That holds for the annulled, and for all who left under schema 0005.
    is_ranked: Mapped[bool] = mapped_column(default=True)

    player: Mapped[Player] = relationship(lazy="joined")


class Pairing(Model):
    """Two entrants who were to meet in a round. It has no board if one of them was already out."""

    __tablename__ = "pairings"

    id: Mapped[int] = mapped_column(primary_key=True)
    tournament_id: Mapped[int] = mapped_column(ForeignKey("tournaments.id"), index=True)
    round: Mapped[int]
    #: Who was given the first move. A swap on the board does not change this.
    first_id: Mapped[int] = mapped_column(ForeignKey("entrants.id"))
    #: None for a bye.
    second_id: Mapped[int | None] = mapped_column(ForeignKey("entrants.id"))
    board_id: Mapped[int | None] = mapped_column(ForeignKey("boards.id"), index=True)

    first: Mapped[Entrant] = relationship(foreign_keys=first_id)
    second: Mapped[Entrant | None] = relationship(foreign_keys=second_id)
    board: Mapped[Board | None] = relationship(lazy="selectin")


class Removal(Model):
    """A player whom a tournament's creator has removed, and who may not enter it again."""

    __tablename__ = "removals"

    #: A keyed digest of the tournament and the player. Earlier schemas stored no more than that.
    digest: Mapped[str] = mapped_column(primary_key=True)
    forget_at: Mapped[datetime] = mapped_column(index=True)
