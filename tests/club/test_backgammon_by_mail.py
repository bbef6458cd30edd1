"""A match as two people write it, with the server's own dice."""

from itertools import cycle

import pytest

from turnpost import games
from turnpost.games import dice

GAME = games.find("backgammon")
OPTIONS = "-points=3"
STYLES = (
    lambda steps: " ".join(steps),
    lambda steps: ", ".join(steps).replace("/", "-"),
    lambda steps: " and ".join(steps).replace("/", " to "),
    lambda steps: f"Hi,\n\nMy move: {' '.join(steps)}\n\nGood luck!",
)


class Table:
    """Board 1, and the latest mail that each player has of it."""

    def __init__(self, server):
        self.server, self.styles = server, cycle(STYLES)
        self.inbox = {}
        self._file(server.send(f"backgammon challenge {OPTIONS} alice bob"))

    @property
    def position(self):
        return GAME.replay([OPTIONS], self.server.board()["moves"])

    def says(self, userid, text):
        """The moves that this reply leads to."""
        count = len(self.server.board()["moves"])
        self._file(self.server.reply(self.inbox[userid], text))
        return self.server.board()["moves"][count:]

    def play_a_turn(self):
        # With no time, the computer takes the play that looks tidiest, which is always the same.
        move, userid = GAME.analyse(self.position, 0)[0].move, self.server.board()["turn"]
        text = next(self.styles)(move.split(","))
        assert self.says(userid, text)[:1] == [move], text

    def _file(self, mails):
        self.inbox |= {mail.to.partition("@")[0]: mail for mail in mails}


@pytest.fixture
def table(server, monkeypatch):
    monkeypatch.setattr(dice, "new_seed", lambda imported_rolls=0: "ab" * 32)
    return Table(server)


@pytest.mark.slow
@pytest.mark.whole_mail
def test_a_match_through_a_double_and_the_crawford_game(server, table):
    assert "alice to play: 6-4" in table.inbox["alice"].text
    assert table.says("alice", "13/8 13/9") == []
    assert "The dice do not fit" in table.inbox["alice"].words
    assert table.says("alice", "64: 24/14") == ["24/20,20/14"]
    assert "* On this board: 1/5 5/11" in table.inbox["bob"].text
    assert table.says("bob", "No double") == ["roll", "roll:52"]
    assert table.says("bob", "13-11*, 13-8") == ["13/11,13/8"]

    assert table.says("alice", "I double!") == ["double"]
    assert "To play on for 2 points: take" in table.inbox["bob"].text
    assert table.says("bob", "accept")[0] == "take"
    table.play_a_turn()
    assert "Cube: 2, bob's" in table.inbox["bob"].text
    assert table.says("bob", "Redouble") == ["double"]
    assert table.says("alice", "pass")[0] == "drop"

    for mail in table.inbox.values():
        assert "Crawford game: nobody may double." in mail.text
        assert "bob won a game: 2 points." in mail.text
    first_of_crawford, mover = len(server.board()["moves"]), server.board()["turn"]
    assert table.says(mover, "double") == []
    assert "This is the Crawford game" in table.inbox[mover].words
    while server.board()["status"] == "active":
        assert len(table.position.moves()) > 1
        table.play_a_turn()

    assert "roll" not in server.board()["moves"][first_of_crawford:]
    assert server.board()["winner"] == "bob"
    assert "bob took the match" in table.inbox["alice"].words


@pytest.mark.parametrize(
    ("answer", "status", "cube"), [("accept", "finished", 1), ("I take", "active", 2)]
)
def test_beside_an_offer_of_a_draw_only_take_takes_a_double(server, table, answer, status, cube):
    table.says("alice", "24/14")
    table.says("bob", "double")
    table.says("bob", "draw")

    table.says("alice", answer)

    assert (server.board()["status"], table.position.match.cube) == (status, cube)
