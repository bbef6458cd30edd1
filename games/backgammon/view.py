"""What a board shows. Every point is numbered from the side of the one who reads it."""

from dataclasses import dataclass

from turnpost.games.backgammon import drafts, news
from turnpost.games.backgammon.checkers import (
    BAR,
    OFF,
    SIDES,
    Checkers,
    CheckerStep,
    Layout,
    Steps,
    pips,
    plays,
)
from turnpost.games.backgammon.match import Match
from turnpost.games.backgammon.moves import WINS, Answer, Call, Play, Resignation, Roll, spaced
from turnpost.games.backgammon.position import BackgammonPosition, Phase
from turnpost.games.backgammon.routes import Route
from turnpost.games.errors import IllegalMove

_BETWEEN_GAMES = (Phase.OPENER, Phase.OVER)


@dataclass(frozen=True)
class Player:
    name: str
    pips: int
    bar: int
    off: int
    score: int
    owns_cube: bool


@dataclass(frozen=True)
class Point:
    #: None if it is empty.
    side: str | None
    count: int


@dataclass(frozen=True)
class Die:
    face: int
    is_used: bool


@dataclass(frozen=True)
class TurnView:
    side: str
    roll: str
    #: The play by its mover's numbers; empty for a pass.
    text: str
    #: The play by this board's numbers, if those are not the mover's.
    text_here: str
    steps: Steps
    hits: tuple[int, ...]
    was_forced: bool
    kind: str = "turn"


@dataclass(frozen=True)
class Notice:
    side: str
    #: "double", "take", "drop", "resign", "accept", "reject" or "win".
    kind: str
    points: int
    #: What is won or resigned: "game", "gammon" or "backgammon".
    amount: str = ""


@dataclass(frozen=True)
class Target:
    point: int
    #: This holds all the steps so far, including this one.
    text: str
    ends_turn: bool
    hits: bool


@dataclass(frozen=True)
class BackgammonView:
    #: The side whose numbers these are, and which sits at the bottom.
    near: Player
    far: Player
    points: dict[int, Point]
    match: Match
    #: From 1. Between games, it is the one that has just ended.
    game_number: int
    phase: Phase
    mover: str
    dice: tuple[Die, ...]
    #: What the reader has not yet seen, the oldest first.
    news: tuple[TurnView | Notice, ...]
    #: What the very last move did.
    effects: tuple[TurnView | Notice, ...]
    #: The steps that led to this layout.
    trail: Steps
    #: The steps of a turn that is being tapped out.
    draft: str
    #: Whether the reader is to move, though on a board to think on they may sit across.
    is_choosing: bool
    #: A legal play, if the reader is to make one.
    example: str
    #: The steps that the reader can make next, by their first point. All have the mover's numbers.
    targets: dict[int, list[Target]]


def view_of(position: BackgammonPosition, side: int | None) -> BackgammonView:
    """The public sits on White's side, and is told as much as the player to move."""
    near, told = side or 0, position.turn if side is None else side
    return _view(position, near, told, None, is_choosing=near == position.turn)


def view_of_mover(position: BackgammonPosition, near: int, draft: str) -> BackgammonView:
    """After the steps of the draft, if it has any."""
    if draft and not position.roll:
        raise IllegalMove("There are no dice to play now.")
    roll = position.roll
    so_far = drafts.drafted(position.layout, roll, draft) if draft and roll else None
    return _view(position, near, position.turn, so_far, is_choosing=True)


def _view(
    position: BackgammonPosition, near: int, told: int, draft: Route | None, *, is_choosing: bool
) -> BackgammonView:
    roll, is_mover = position.roll, near == position.turn
    dice = roll.dice if roll else ()
    so_far = draft or Route(position.layout, dice)
    mine, theirs = so_far.layout if is_mover else so_far.layout.turned()
    example, targets = "", {}
    if roll and is_choosing:
        example = spaced(next(iter(plays(position.layout, dice).values()))) or "pass"
        targets = _targets(position.layout, roll, so_far)
    events = [_event(event, near) for event in position.events]
    trail = _trail(position, events)
    if draft:
        trail = draft.steps if is_mover else tuple(map(CheckerStep.mirrored, draft.steps))
    return BackgammonView(
        near=_player(position.match, near, mine),
        far=_player(position.match, 1 - near, theirs),
        points={number: _point(mine, theirs, near, number) for number in range(1, BAR)},
        match=position.match,
        game_number=max(position.games_finished + (position.phase not in _BETWEEN_GAMES), 1),
        phase=position.phase,
        mover=SIDES[position.turn],
        dice=tuple(
            Die(die, dice[at:].count(die) > so_far.unused.count(die)) for at, die in enumerate(dice)
        ),
        news=tuple(_event(event, near) for event in news.news_for(position.events, told)),
        effects=tuple(events[len(events) - _events_of_last_move(position) :]),
        trail=trail,
        draft=spaced(so_far.steps),
        is_choosing=is_choosing,
        example=example,
        targets=targets,
    )


def _player(match: Match, side: int, checkers: Checkers) -> Player:
    score, owns_cube = match.score[side], match.owner == side
    return Player(SIDES[side], pips(checkers), checkers[BAR], checkers[OFF], score, owns_cube)


def _point(mine: Checkers, theirs: Checkers, near: int, number: int) -> Point:
    if count := theirs[BAR - number]:
        return Point(SIDES[1 - near], count)
    return Point(SIDES[near] if mine[number] else None, mine[number])


def _event(event: news.Event, near: int) -> TurnView | Notice:
    side = SIDES[event.side]
    if isinstance(event, news.Win):
        return Notice(side, "win", event.points, WINS[event.multiplier])
    if isinstance(event, news.Resigning):
        return Notice(side, str(event.answer or "resign"), event.points, WINS[event.multiplier])
    if isinstance(event, news.CubeAction):
        return Notice(side, str(event.call), event.stake)
    text, roll = spaced(event.steps), event.roll.name
    if event.side == near:
        return TurnView(side, roll, text, "", event.steps, event.hits, event.was_forced)
    steps, hits = (
        tuple(map(CheckerStep.mirrored, event.steps)),
        tuple(BAR - hit for hit in event.hits),
    )
    return TurnView(side, roll, text, spaced(steps), steps, hits, event.was_forced)


def _events_of_last_move(position: BackgammonPosition) -> int:
    move = position.last_move
    if not isinstance(move, Play | Call | Resignation | Answer) or move is Call.ROLL:
        return 0
    return 2 if isinstance(position.events[-1], news.Win) else 1


def _trail(position: BackgammonPosition, events: list[TurnView | Notice]) -> Steps:
    """The last play, unless the checkers have been set up again since."""
    has_just_ended = position.phase in _BETWEEN_GAMES
    for event in reversed(events[:-1] if has_just_ended else events):
        if isinstance(event, TurnView):
            return event.steps
        if event.kind == "win":
            break
    return ()


def _targets(layout: Layout, roll: Roll, so_far: Route) -> dict[int, list[Target]]:
    ways: dict[CheckerStep, list[Route]] = {}
    for first in drafts.next_steps(layout, roll, so_far):
        for route in drafts.runs(layout, roll, first):
            ways.setdefault(CheckerStep(first.steps[-1].source, route.steps[-1].target), []).append(
                route
            )
    targets: dict[int, list[Target]] = {}
    for (source, point), routes in ways.items():
        route = min(routes, key=lambda route: len(route.steps))
        # If a hit on the way makes a difference, the player taps each step.
        if all(r.layout == route.layout for r in routes if len(r.steps) == len(route.steps)):
            ends_turn, hits = drafts.is_finished(route), so_far.layout.is_hit(point)
            target = Target(point, spaced(route.steps), ends_turn, hits)
            targets.setdefault(source, []).append(target)
    return targets
