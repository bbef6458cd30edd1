"""Pairs of players who play Blobs without pause, and send a mail again until it gets its 250."""

import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from email.utils import make_msgid

from sqlalchemy import func, select

from tests.loopback import wait_until
from tests.mails import address_of, compose, submit
from turnpost import games
from turnpost.server.store import Board, Player, Seat


class Crowd:
    def __init__(self, club, *, tables, port=None):
        #: None while there is no server.
        self.port = port
        #: The moves that were accepted, by board.
        self.boards = {}
        #: The Message-ID of each accepted mail.
        self.accepted = []
        self._club, self._tables = club, tables
        self._retried, self._owed, self._players = set(), [], []
        self._stop = threading.Event()

    @property
    def moves(self):
        return sum(map(len, list(self.boards.values())))

    @property
    def retries(self):
        return len(self._retried)

    def mails_owed(self):
        return Counter(map(address_of, self._owed))

    @contextmanager
    def playing(self):
        """On exit, each mail under way is finished."""
        with ThreadPoolExecutor(self._tables) as pool:
            self._players = [pool.submit(self._play, table) for table in range(self._tables)]
            try:
                yield self
            finally:
                self._stop.set()
        for players in self._players:
            players.result()

    def wait_for_moves(self, more):
        goal = self.moves + more
        wait_until(lambda: self.moves >= goal or any(p.done() for p in self._players), 120)

    def check_boards(self):
        with self._club.reading() as tx:
            stored = tx.session.execute(select(Board.id, Board.moves)).all()
        assert {number: list(moves) for number, moves in stored} == self.boards

    def _play(self, table):
        pair = (f"alice{table}", f"bob{table}")
        for userid in pair:
            self._send(userid, f"signup {userid} secret", told=[userid])
        while not self._stop.is_set():
            self._send(pair[0], f"blobs challenge {pair[0]} {pair[1]}", told=pair)
            number, position = self._last_board(pair[0]), games.find("blobs").replay((), ())
            self.boards[number] = []
            while not (position.outcome or self._stop.is_set()):
                move, mover = random.choice(position.moves()), pair[position.turn]
                self._send(mover, f"blobs move {number} {mover} secret {move}", told=pair)
                self.boards[number].append(str(move))
                position = position.play(move)

    def _last_board(self, userid):
        theirs = select(func.max(Seat.board_id)).join(Player).where(Player.userid == userid)
        with self._club.reading() as tx:
            return tx.session.scalar(theirs)

    def _send(self, userid, line, *, told):
        message_id = make_msgid(domain="example.com")
        raw = compose(line, by=userid, headers={"Message-ID": message_id})
        wait_until(lambda: (port := self.port) and self._is_taken(port, raw, userid), 120)
        self.accepted.append(message_id)
        self._owed += told

    def _is_taken(self, port, raw, userid):
        try:
            code, text = submit(port, raw, by=userid)
        except OSError:
            code, text = 421, ""
        assert code < 500, text
        if code != 250:
            self._retried.add(raw)
        return code == 250
