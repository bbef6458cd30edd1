"""Every game's texts name people by their userids, and show no move as it is stored."""

import html
import random
import re

import pytest

from turnpost import games
from turnpost.games import drawing
from turnpost.games.naming import names_of, with_names
from turnpost.server.referee import Position
from turnpost.server.referee.shown import shown_moves

PLAYERS = ("alice", "bob")
STORED = re.compile(r"\b[a-z]\w*:[\w?]")
#: What a side's name may describe, since these are on the board and are not people.
THINGS = r"king|queen|piece|pawn|stone|checker|man"


def played(game):
    """The options and moves of its showcase, and a few more moves."""
    options = [word for word in game.showcase.split() if word.startswith("-")]
    moves, chance = game.showcase.split()[len(options) :], random.Random(1)
    position = game.replay(options, moves)
    for _ in range(6):
        if not position.outcome:
            move = chance.choice([m for m, _ in game.chances(position) or ()] or position.moves())
            moves.append(str(move))
            position = position.play(move)
    return tuple(options), tuple(moves), position


@pytest.mark.slow
@pytest.mark.parametrize("game", games.installed(), ids=lambda game: game.name)
def test_no_game_lets_a_colour_act_or_lists_stored_text(game):
    options, moves, position = played(game)
    players = (*PLAYERS, "carol", "dave", "erin", "frank")[: len(game.sides)]
    svg = drawing.picture_svg(game, position, viewer=0, players=players)
    board = drawing.board_text(game, position, viewer=0, players=players)
    texts = [
        *re.findall(r">([^<]+)</text>", html.unescape(svg)),
        *(line for line in board.splitlines() if "the lower row" not in line),  # That is a key.
        drawing.effect_text(game, position, players=players),
    ]
    sides = "|".join(side for side in game.sides if len(side) > 1) or "[OX](?= played)"
    acting = re.compile(rf"\b({sides}) (?!{THINGS})[a-z]{{2}}")
    assert [text for text in texts if acting.search(text) or STORED.search(text)] == []
    shown = shown_moves(Position(game, options, moves), seen=moves)
    assert [move.text for move in shown if STORED.search(move.text)] == []


@pytest.mark.parametrize(
    ("sides", "players", "text", "said"),
    [
        (("Red", "Blue"), PLAYERS, "Red took Blue's red ship", "alice took bob's red ship"),
        (("O", "X"), PLAYERS, "X Out, XX", "bob Out, XX"),
        (("Red", "Blue"), (), "Red won", "Red won"),
        (
            ("Red", "Blue", "Green"),
            ("bob", "alice", "bob"),
            "Red, Blue, Green",
            "Red, alice, Green",
        ),
        (("red", "blue"), ("blue", "red-fox"), "red-fox resigned", "red-fox resigned"),
    ],
)
def test_a_side_is_called_by_its_player(sides, players, text, said):
    assert with_names(text, names_of(sides, players)) == said


def test_a_result_names_the_player_and_its_record_the_side(server):
    server.act("fourinarow challenge alice bob")
    mail = server.play("1 2 1 2 1 2 1").to("bob")
    assert "alice won as Red: alice has four in a row." in mail.words
    assert "alice has four in a row" in server.site().get("/boards/1").words()
    assert server.board()["reason"] == "Red has four in a row"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("challenge", "moves", "listed"),
    [
        ("battleships challenge", "random random e5", r"random fleet random fleet e5 (hit|miss)"),
        ("liarsdice challenge -dice=2", "1x2", r"rolled \d \d 1x2"),
        ("go challenge -size=5", "c3 b2 pass pass dead:b2 agree", "c3 b2 pass pass dead b2 agree"),
    ],
)
def test_no_stored_text_reaches_a_page_or_a_mail(server, challenge, moves, listed):
    server.act(f"{challenge} alice bob")
    server.play(moves)
    page = server.site().signed_in("alice").get("/boards/1")
    mail = server.act(f"{challenge.split()[0]} show 1").only

    assert re.fullmatch(listed, page.words(".moves"))
    assert not STORED.search(page.words()) and not STORED.search(mail.text)
    assert "played agree" not in mail.text
