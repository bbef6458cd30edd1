"""Our records, opened by the real GNU Backgammon and GNU Go."""

import random
import re
import shutil
import subprocess

import pytest

from turnpost import games
from turnpost.games.backgammon.checkers import BAR, multiplier
from turnpost.games.backgammon.moves import Call

BACKGAMMON, GO = games.find("backgammon"), games.find("go")
GNUBG, GNUGO = (shutil.which(n) or shutil.which(f"/usr/games/{n}") for n in ("gnubg", "gnugo"))
#: The first is as long as GNU Backgammon keeps a name.
PLAYERS = ["alice.with-the_longest.name.123", "bob"]


def record(options, moves, **changes):
    return {
        "board": 7,
        "options": options.split(),
        "players": PLAYERS,
        "moves": moves,
        "move_times": [1_800_000_000] * len(moves),
        "status": "active",
        "winner": None,
        "reason": None,
        "swapped": False,
    } | changes


def test_a_mat_has_a_column_for_each_player():
    moves = "roll:31 8/5,6/5 roll roll:64 24/18,13/9 double drop".split()
    ending = {"status": "finished", "winner": "bob", "reason": "alice resigned"}
    facts = {"players": ["alice", "bob"], "ratings": [1612, None], "tournament": "spring"}

    assert BACKGAMMON.record_file(record("-points=3", moves, **ending, **facts)) == (
        "mat",
        """\
; [Player 1 "alice"]
; [Player 1 Elo "1612"]
; [Player 2 "bob"]
; [Event "spring"]
; [EventDate "2027.01.15"]
; [Variation "Backgammon"]
; [Crawford "On"]
; Ended: alice resigned.

 3 point match

 Game 1
 alice : 0                               bob : 0
  1) 31: 8/5 6/5                         64: 24/18 13/9
  2)  Doubles => 2                        Drops
      Wins 1 point

 Game 2
 alice : 1                               bob : 0
                                          Wins 3 points and the match
""",
    )


def random_match(seed, options):
    """Each move with the position after it."""
    chance, position, line = random.Random(seed), BACKGAMMON.replay(options.split(), ()), []
    while not position.outcome:
        if rolls := BACKGAMMON.chances(position):
            move = chance.choice(rolls)[0]
        elif position.resignations and chance.random() < 0.01:
            move = chance.choice(position.resignations)
        elif Call.DOUBLE in position.moves():
            move = Call.DOUBLE if chance.random() < 0.06 else Call.ROLL
        else:
            move = chance.choice(position.moves())
        position = position.play(move)
        line.append((str(move), position))
    return line


def cases():
    """Records, each with the position that it ends on and the score that it should give."""
    for seed, options in enumerate(["", "-points=3", "-points=5 -rolloff", "-points=7"] * 2):
        line = random_match(seed, options)
        moves, end = [move for move, _ in line], line[-1][1]
        won = {"status": "finished", "winner": PLAYERS[end.outcome.winner]}
        yield record(options, moves, **won), end, end.match.score
        # A board waits only for a player: at a roll to play, at the cube, or at a double.
        for phase in ("play", "cube", "answer"):
            stops = [n for n, (_, at) in enumerate(line, 1) if at.phase == phase and at.moves()[1:]]
            if not stops:
                continue
            count = stops[len(stops) // 2]
            position = line[count - 1][1]
            yield record(options, moves[:count]), position, position.match.score
            side, match, score = seed % 2, position.match, list(position.match.score)
            score[side] += next(
                (n * match.cube for n in (1, 2) if n * match.cube >= match.needs(side)),
                3 * match.cube,
            )
            lost = {"winner": PLAYERS[side], "reason": f"{PLAYERS[1 - side]} ran out of time"}
            yield record(options, moves[:count], status="finished", **lost), position, tuple(score)


def turns_in(mat):
    """The games of a `.mat`, each as its played rolls and its cube actions."""
    words = r"\d\d:(?= \d+/)|Doubles => \d+|Takes|Drops|Beavers"
    return [re.findall(words, game) for game in mat.split(" Game ")[1:]]


def checkers_in(raw_board):
    """Both sides' checkers on points and the bar, from a board in the form that FIBS sends."""
    fields = raw_board.split(":")
    points = [int(count) for count in fields[6:32]]
    one = tuple(max(count, 0) for count in points[1:])
    other = tuple(max(-count, 0) for count in reversed(points[:-1]))
    return {one, other}


@pytest.mark.programs
@pytest.mark.skipif(not GNUBG, reason="needs GNU Backgammon")
def test_gnubg_imports_a_match_with_its_score_and_position(tmp_path):
    found, script = list(cases()), ["set confirm new off", "set confirm save off"]
    script += ["set output rawboard on", "set automatic game off", "set automatic roll off"]
    texts = [BACKGAMMON.record_file(each | {"club": 'The "Bar": 9'})[1] for each, _, _ in found]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.mat").write_text(text)
        script += [f"import mat {number}.mat", "show score", f"export match mat {number}.out"]

    said = subprocess.run(
        [GNUBG, "-t", "-q", "-r"],
        input="\n".join(script) + "\n",
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    ).stdout

    # Its greeting has a warning in stars if an optional table is missing.
    assert not re.search(r"(?<!\*)WARNING|Unrecognised|errors|doesn't follow", said)
    scores = rf"(board:\S+)\s+The score .* is: {PLAYERS[0]} (\d+), bob (\d+)"
    reports = re.findall(scores, said)
    assert len(reports) == len(found)
    for number, (board, *points) in enumerate(reports):
        _, position, score = found[number]
        assert checkers_in(board) == {side[1 : BAR + 1] for side in position.layout}, number
        again = (tmp_path / f"{number}.out").read_text()
        if position.match.points > 1:  # It counts a gammon even in a single game.
            assert tuple(map(int, points)) == score, number
            assert turns_in(again) == turns_in(texts[number]), number
        else:
            assert tuple(min(int(each), 1) for each in points) == score, number
    moves = {move for each, _, _ in found for move in each["moves"]}
    assert moves >= {"take", "drop", "pass", "resign:gammon", "accept", "reject", "opens:black"}
    assert any(position.match.is_crawford for _, position, _ in found)
    ends = [end for each, end, _ in found if end.outcome and "/off" in each["moves"][-1]]
    assert any(end.match.points > 1 and multiplier(end.layout.theirs) > 1 for end in ends)


@pytest.mark.parametrize(
    ("changes", "properties"),
    [
        ({"winner": "bob", "reason": "alice resigned"}, "RE[W+R]"),
        ({"winner": "alice", "reason": "bob ran out of time"}, "RE[B+T]"),
        ({"winner": "alice", "reason": "bob declined it"}, "RE[B+F]"),
        ({"reason": "both players agreed"}, "RE[0]"),
        ({"status": "cancelled", "reason": "bob declined it"}, "RE[Void]"),
        ({"players": ["bob", "bob"], "winner": "bob", "winning_side": 1}, "RE[W+]"),
        ({"ratings": [None, 1480]}, "PW[bob]WR[1480]"),
        ({"tournament": "spring", "club": "Go ]\\ club"}, "EV[spring]PC[Go \\]\\\\ club]"),
        ({"clock": {"total": 864000, "increment": 86400}}, "TM[864000]OT[86400 fischer]"),
    ],
)
def test_the_facts_in_sgf(changes, properties):
    changes = {"players": ["alice", "bob"], "status": "finished"} | changes
    assert properties in GO.record_file(record("-size=9", ["e5", "c3"], **changes))[1]


@pytest.mark.programs
@pytest.mark.skipif(not GNUGO, reason="needs GNU Go")
@pytest.mark.parametrize("options", ["-size=9", "-size=13 -handicap=4 -komi=-2.5"])
def test_gnugo_loads_a_game_with_its_stones_and_komi(tmp_path, options):
    chance, position, moves = random.Random(1), GO.replay(options.split(), ()), []
    while len(moves) < 0.85 * len(position.state.grid.cells):
        move = position.parse("pass") if len(moves) == 9 else chance.choice(position.moves()[:-1])
        position, moves = position.play(move), [*moves, str(move)]
    facts = {"club": "Café ] (;B[aa]) \\", "ratings": [1500, 1620], "clock": {"total": 864000}}
    (tmp_path / "game.sgf").write_text(GO.record_file(record(options, moves, **facts))[1], "utf-8")

    script = "loadsgf game.sgf\nlist_stones black\nlist_stones white\nget_komi\nquit\n"
    said = subprocess.check_output(
        [GNUGO, "--mode", "gtp"], input=script, cwd=tmp_path, text=True, timeout=60
    )

    turn, *stones, komi, _ = (answer.lower().split() for answer in said.split("=")[1:])
    state = position.state
    assert (turn, float(komi[0])) == ([GO.sides[state.turn].lower()], state.komi)
    assert {cell: side for side in (0, 1) for cell in stones[side]} == state.board
    assert any(state.captures)
