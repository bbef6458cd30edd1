"""The rules: the checkers against the shared vectors, and then the cube and the match."""

import pickle
from dataclasses import replace

import pytest

from tests.games.backgammon_positions import GAME, OPENED, random_positions, set_up
from tests.games.playing import after, legal, then, vectors
from turnpost import games
from turnpost.games import IllegalMove, Outcome
from turnpost.games.backgammon.checkers import BAR, moved, steps_with, without
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.position import Phase
from turnpost.games.conformance import check

VECTORS = vectors("backgammon")


def test_the_number_of_plays_of_each_roll_from_the_start():
    start = replace(after("backgammon"), phase=Phase.ROLL)
    counts = {
        roll: len(then(start, f"roll:{roll}").moves()) for roll in VECTORS["plays_from_the_start"]
    }
    assert counts == VECTORS["plays_from_the_start"]
    assert sum(counts.values()) == 447


@pytest.mark.parametrize("game", VECTORS["games"], ids=lambda game: len(game["turns"]))
@pytest.mark.slow
def test_a_whole_game_of_the_vectors(game):
    position, stored = after("backgammon", "", "-points=9"), []
    for roll, count, play in game["turns"]:
        for text in ["roll"] * (position.phase is Phase.CUBE) + [f"roll:{roll}"]:
            stored.append(text)
            position = then(position, text)
        assert len(position.moves()) == count
        move = position.parse(play)
        assert move in position.moves()
        stored.append(str(move))
        position = position.play(move)
    assert position.match.score[game["winner"]] == sum(position.match.score) == game["points"]
    single = GAME.replay([], [text for text in stored if text != "roll"])
    assert single.outcome.winner == game["winner"]
    assert single.layout == position.layout


def test_the_plays_are_those_of_a_search_that_tries_every_order():
    def ends(layout, dice):
        onward = [(die, step) for die in set(dice) for step in steps_with(layout, die)]
        found = {(layout, dice)}
        for die, step in onward:
            found |= ends(moved(layout, step), without(dice, die))
        return found

    for position in filter(lambda position: position.roll, random_positions(1)):
        reached = ends(position.layout, position.roll.dice)
        least = min((len(dice), dice) for _, dice in reached)[1]
        left = [position.play(move) for move in position.moves()]
        assert {new.layout if new.outcome else new.layout.turned() for new in left} == {
            layout for layout, dice in reached if dice == least
        }


def test_the_canonical_texts_that_boards_have_stored():
    assert legal(after("backgammon", "roll:52")) == [
        *("24/22,13/8", "24/22,8/3", "13/11,13/8", "13/11,8/3"),
        *("13/11,11/6", "13/8,6/4", "8/6,8/3", "8/3,6/4"),
    ]
    assert legal(set_up({BAR: 1, 3: 1}, {6: 2}, "66")) == ["pass"]
    assert legal(set_up({BAR: 1}, {1: 2}, "55")) == ["bar/20,20/15,15/10,10/5"]
    assert legal(set_up({3: 1}, {1: 2}, "62")) == ["3/1,1/off"]


def test_if_only_one_die_can_be_played_it_is_the_higher():
    assert legal(set_up({24: 1}, {12: 2}, "65")) == ["24/18"]
    assert legal(set_up({24: 1}, {12: 2, 7: 2}, "65")) == ["24/19"]


def test_chance_has_the_odds_of_two_dice_and_no_double_to_open():
    opening, later = after("backgammon", "", "-force"), after("backgammon", OPENED)
    first, second = ({str(roll): n for roll, n in GAME.chances(p)} for p in (opening, later))
    assert (len(first), set(first.values())) == (15, {2})
    assert (len(second), second["roll:66"], second["roll:65"]) == (21, 1, 2)
    assert (opening.turn, later.turn, legal(opening), legal(later)) == (0, 1, [], [])
    assert GAME.chances(then(later, "roll:66")) is None


@pytest.mark.parametrize(
    ("theirs", "points"),
    [({19: 14}, 1), ({18: 15}, 2), ({6: 14, 19: 1}, 3), ({6: 14, BAR: 1}, 3)],
)
def test_gammons_and_the_cube_multiply(theirs, points):
    match = Match(25, cube=4, owner=1)
    assert then(set_up({1: 1}, theirs, "21", match), "1/off").match == Match(25, (4 * points, 0))


def test_a_single_game_ends_with_the_last_checker():
    end = then(set_up({1: 1}, {6: 15}, "21"), "1/off")
    assert end.outcome == Outcome(0, "White bore off the last checker")
    assert (legal(end), GAME.chances(end)) == ([], None)
    with pytest.raises(IllegalMove, match="The game is over"):
        end.parse("6/4 6/5")


def test_the_taker_owns_the_cube_and_the_doubler_rolls():
    asked = after("backgammon", OPENED, "-points=5")
    assert (asked.turn, legal(asked)) == (1, ["roll", "double"])
    doubled = then(asked, "double")
    assert (doubled.turn, legal(doubled)) == (0, ["take", "drop"])
    taken = then(doubled, "take")
    assert (taken.turn, taken.match, taken.layout) == (1, Match(5, cube=2, owner=0), asked.layout)
    owner = then(taken, "roll:65 24/13")
    assert legal(owner) == ["roll", "double"]
    assert GAME.chances(then(owner, "roll roll:65 24/13"))
    assert then(owner, "double take").match == Match(5, cube=4, owner=1)
    assert then(owner, "double drop").match == Match(5, (2, 0))


def test_either_side_may_open_a_later_game_and_not_with_a_double():
    between = after("backgammon", f"{OPENED} double drop", "-points=5")
    assert [(str(move), n) for move, n in GAME.chances(between)] == [
        ("opens:white", 1),
        ("opens:black", 1),
    ]
    start = after("backgammon")
    for side, name in enumerate(("white", "black")):
        opened = then(between, f"opens:{name}")
        assert (opened.turn, opened.layout) == (side, start.layout)
        assert GAME.chances(opened) == GAME.chances(start)


def test_nobody_doubles_in_the_crawford_game_and_only_the_trailer_after_it():
    crawford = after("backgammon", f"{OPENED} double drop opens:black {OPENED}", "-points=2")
    assert crawford.match == Match(2, (0, 1), is_crawford=True)
    assert GAME.chances(crawford)

    won = then(set_up({1: 1}, {1: 1}, "21", Match(5, (0, 4), is_crawford=True)), "1/off")
    assert won.match == Match(5, (1, 4))
    assert legal(then(won, f"opens:black {OPENED}")) == ["roll", "double"]
    assert GAME.chances(then(won, f"opens:white {OPENED}"))
    assert not Match(5, (3, 4)).after_game(0, 1).is_crawford


def test_a_player_whose_cube_is_dead_is_not_asked():
    taken = after("backgammon", f"{OPENED} double take roll:65 24/13", "-points=2")
    assert (taken.turn, taken.match.owner, taken.phase) == (0, 0, Phase.ROLL)


def test_the_match_ends_when_a_side_has_its_points():
    asked = replace(after("backgammon", OPENED), match=Match(5, (4, 3)), phase=Phase.CUBE)
    end = then(asked, f"double drop opens:white {OPENED}")
    assert end.match.score == (4, 4)
    last = then(set_up({1: 1}, {1: 15}, "21", end.match), "1/off")
    assert last.outcome == Outcome(0, "White took the match 6-4")


def test_with_a_roll_off_either_side_may_open_the_first_game():
    start = after("backgammon", "", "-rolloff")
    assert [str(move) for move, _ in GAME.chances(start)] == ["opens:white", "opens:black"]
    assert then(start, "opens:black roll:31").turn == 1
    with pytest.raises(games.BadOption, match="cannot both hold"):
        GAME.parse_options(["-force", "-rolloff"])


@pytest.mark.parametrize(("amount", "points"), [("game", 2), ("gammon", 4), ("backgammon", 6)])
def test_an_accepted_resignation_is_worth_so_many_times_the_cube(amount, points):
    offered = after("backgammon", f"{OPENED} double take roll:65 resign:{amount}", "-points=7")
    assert (offered.turn, legal(offered)) == (0, ["accept", "reject"])
    accepted = then(offered, "yes")
    assert (accepted.match.score, accepted.phase) == ((points, 0), Phase.OPENER)


@pytest.mark.parametrize("moves", [OPENED, f"{OPENED} roll roll:65"])
def test_a_refusal_returns_to_the_same_choice_and_the_next_offer_must_be_higher(moves):
    before = after("backgammon", moves, "-points=5")
    refused = then(before, "resign:gammon no")
    assert (refused.turn, refused.layout, legal(refused)) == (1, before.layout, legal(before))
    assert list(map(str, refused.resignations)) == ["resign:backgammon"]
    with pytest.raises(IllegalMove, match="has refused a gammon"):
        refused.parse("resign game")
    next_game = then(refused, "resign:backgammon accept opens:black roll:21")
    assert len(next_game.resignations) == 3


def test_a_game_may_be_offered_again_once_the_gammon_is_saved():
    refused = then(set_up({6: 15}, {6: 9}, "65", Match(5, is_crawford=True)), "resign:game reject")
    assert then(refused, "6/off,6/1 roll:21 6/3 roll:21 resign:game").phase is Phase.RESIGNATION


@pytest.mark.parametrize(
    ("moves", "options", "reason"),
    [
        ("roll:31", "", "only the word resign"),
        (f"{OPENED} double", "-points=3", "drop to give up 1"),
        (f"{OPENED} resign:game", "-points=3", "must answer that first"),
    ],
)
def test_where_no_resignation_can_be_offered(moves, options, reason):
    with pytest.raises(IllegalMove, match=reason):
        after("backgammon", moves, options).parse("resign gammon")


@pytest.mark.parametrize(
    ("theirs", "text", "stored"),
    [
        ({7: 1}, "24/14", "24/20,20/14"),
        ({5: 1}, "24/14", "24/18,18/14"),
        ({7: 1, 11: 1}, "24/14*", "24/20,20/14"),
        ({7: 1}, "24/18*/14", "24/18,18/14"),
        ({7: 1, 5: 2}, "24/14", "24/18,18/14"),
        ({7: 1}, "24/14*", None),
        ({7: 1, 5: 1}, "24/14", None),
    ],
)
def test_a_play_hits_nothing_on_the_way_if_it_need_not(theirs, text, stored):
    position = set_up({24: 1}, theirs, "64")
    if stored:
        assert str(position.parse(text)) == stored
    else:
        with pytest.raises(IllegalMove, match="more than one way"):
            position.parse(text)


def test_every_position_of_a_match_pickles_and_reads_its_own_moves():
    for position in random_positions(2, "-points=7"):
        assert pickle.loads(pickle.dumps(position)) == position
        for move in position.moves()[:5]:
            assert position.parse(str(move)) == move


@pytest.mark.slow
def test_a_match_conforms():
    # This seed gives a short match of two games with a take.
    check(GAME, ["-points=3"], playouts=1, seed=21)
