"""Fits the computer's weights by self-play: `python -m tests.benchmarks.backgammon_fitting`.

It rewrites games/backgammon/weights.py. Each round plays games with the weights so far, and fits
new ones by logistic regression to what became of each layout: TD(lambda).
"""

import argparse
import random
from pathlib import Path

import numpy as np

from turnpost.games.backgammon import weights as weights_module
from turnpost.games.backgammon.checkers import OFF, START, Layout, plays
from turnpost.games.backgammon.moves import ROLLS
from turnpost.games.backgammon.prospects import Prospects, Weights, has_contact, inputs, prospects
from turnpost.games.backgammon.traits import Traits

NAMES = [
    *("constant", "lead", "lead_once_escaped"),
    *(f"{whose}.{trait}" for whose in ("mine", "theirs") for trait in Traits._fields),
]
HEADER = '''"""Written by `python -m tests.benchmarks.backgammon_fitting`."""

#: What each input adds to the log-odds of a win, of a gammon if I win, and of one if I lose.
WEIGHTS = {
'''
LAMBDA = 0.7
#: The share of plays made at random, so that it also learns what is wrong with bad ones.
EXPLORING = 0.1
ROUNDS_REMEMBERED = 4
#: Poor weights can make both sides hit each other for ever.
MOST_TURNS = 200
FIRST_GUESS = {"lead": 3, "mine.shots": -0.5, "mine.home_points": 0.2, "theirs.home_points": -0.2}

Example = tuple[Layout, Prospects]


def equity(seen: Prospects) -> float:
    return 2 * seen.win - 1 + seen.gammon - seen.gammon_against


def self_play(weights: Weights, chance: random.Random) -> list[Example]:
    """One game, until it is a race: each layout that a play left, and what became of it."""
    rolls, odds = zip(*ROLLS, strict=True)
    layout, turns = START, []
    while has_contact(layout) and len(turns) < MOST_TURNS:
        choices = plays(layout, chance.choices(rolls, odds)[0].dice)
        judged = {after: prospects(after, weights=weights) for after in choices}
        best = max(judged, key=lambda after: equity(judged[after]))
        played = chance.choice(list(judged)) if chance.random() < EXPLORING else best
        turns.append((played, judged[best], played == best))
        layout = played.turned()

    examples, ahead = [], prospects(turns[-1][0], weights=weights)
    for played, best_seen, was_best in reversed(turns):
        if has_contact(played):
            examples.append((played, ahead))
        # What follows a random play says nothing of the layout before it.
        trust = LAMBDA if was_best else 0
        blend = (trust * a + (1 - trust) * b for a, b in zip(ahead, best_seen, strict=True))
        ahead = Prospects(*blend).turned()
    return examples


def regression(seen: np.ndarray, successes: np.ndarray, trials: np.ndarray) -> list[float]:
    """Newton's method, with a slight pull towards zero."""
    weights = np.zeros(seen.shape[1])
    for _ in range(8):
        share = (1 + np.tanh(seen @ weights / 2)) / 2
        slope = seen.T @ (successes - trials * share) - weights
        curve = (seen.T * (trials * share * (1 - share))) @ seen + np.eye(len(weights))
        weights += np.linalg.solve(curve, slope)
    return weights.round(3).tolist()


def fitted(examples: list[Example]) -> Weights:
    seen = np.array([inputs(layout) for layout, _ in examples])
    win, gammon, against = np.array([result for _, result in examples]).T
    none_off = np.array([[not side[OFF] for side in layout] for layout, _ in examples]).T
    return (
        regression(seen, win, np.ones(len(win))),
        regression(seen, gammon * none_off[1], win * none_off[1]),
        regression(seen, against * none_off[0], (1 - win) * none_off[0]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--games", type=int, default=250, help="in each round")
    asked = parser.parse_args()
    chance, rounds = random.Random(0), []
    no_idea = [0] * len(NAMES)
    weights: Weights = [[FIRST_GUESS.get(name, 0) for name in NAMES], no_idea, no_idea]
    for done in range(asked.rounds):
        rounds.append([found for _ in range(asked.games) for found in self_play(weights, chance)])
        # The first rounds are soon out of date.
        recent = rounds[-min(ROUNDS_REMEMBERED, 1 + done // 4) :]
        weights = fitted([example for examples in recent for example in examples])
        print(f"Round {done + 1}: {len(rounds[-1])} layouts", flush=True)
    rows = (f'    "{name}": {tuple(row)},\n' for name, *row in zip(NAMES, *weights, strict=True))
    Path(weights_module.__file__).write_text(f"{HEADER}{''.join(rows)}}}\n")


if __name__ == "__main__":
    main()
