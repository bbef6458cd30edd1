"""Checks a game's templates."""

import random
import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from turnpost.games import drawing
from turnpost.games.conformance.promises import ConformanceError, refusal_of, require
from turnpost.games.drawing import Viewer, board_text, picture_svg
from turnpost.games.errors import UnreadableMove
from turnpost.games.interface import Game, Position

_MOST_TAPS = 50
_IN_THE_FONT = re.compile(r"[\s -~\xa0-\xff]*")


def check_pages(game: Game, start: Position) -> None:
    """Check the templates that show no position: the help, the badges and the lessons."""
    require(help_page := drawing.help_text(game), "help.txt must not be empty")
    _check_lines("help.txt", help_page, game, start)
    for side in range(len(game.sides)):
        if badge := drawing.badge_svg(game, side):
            _read_svg("badge.svg", badge)
    drawing.lessons_html(game)


def check_board(game: Game, position: Position, before: Position | None, viewer: Viewer) -> None:
    board = board_text(game, position, viewer=viewer)
    require(board and board.isascii(), "board.txt must render as ASCII text")
    _check_lines("board.txt", board, game, position)
    brief = board_text(game, position, teaching=False, choosing=False, viewer=viewer)
    require(brief, "board.txt must draw the board even without teaching and choosing")
    for side in {None, viewer if isinstance(viewer, int) else None}:
        drawing.goal_text(game, position, side)
    if before:
        drawing.effect_text(game, position, viewer)
    if drawing.has_picture(game):
        _read_svg("picture.svg", picture_svg(game, position, bare=True, viewer=viewer))
        _read_svg("picture.svg", picture_svg(game, position, before=before, viewer=viewer))


def check_picking(game: Game, position: Position, choices: random.Random) -> None:
    """Check what can be clicked. Drafts branch too much to try them all, so one is followed."""
    draft, legal = "", {str(move) for move in position.moves()}
    for _ in range(_MOST_TAPS):
        svg = picture_svg(game, position, picking=True, viewer=position.turn, draft=draft)
        moves, drafts = _within_reach(_read_svg("picture.svg", svg))
        if not (moves or drafts or draft):
            return
        is_whole = not (draft or drafts)
        require(
            moves == legal if is_whole else not any(refusal_of(position, m) for m in moves),
            "clicks on picture.svg must lead to all the legal moves, and to no others",
        )
        require(moves or drafts, f"the draft {draft!r} must lead on to a move")
        if not drafts or (moves and draft):  # Drafts that toggle something never run out.
            return
        draft = choices.choice(sorted(drafts))
    require(False, f"drafts must lead to a move within {_MOST_TAPS} taps")


def first_drafts(game: Game, position: Position) -> list[str]:
    """The parts of a move that the mover can tap first."""
    svg = picture_svg(game, position, picking=True, viewer=position.turn)
    return sorted(_within_reach(_read_svg("picture.svg", svg))[1])


def _within_reach(svg: Element) -> tuple[set[str], set[str]]:
    """The moves and the drafts, except those in a group that no pick shows."""
    picks = {spot.get("data-pick") for spot in svg.iterfind(".//*[@data-pick]")}
    groups = [g for g in svg.iterfind(".//*[@data-after]") if g.get("data-after") not in picks]
    out_of_reach = {spot for group in groups for spot in group.iter()}
    found: dict[str, set[str]] = {"data-move": set(), "data-draft": set(), "data-pick": set()}
    for spot in svg.iter():
        for kind in found.keys() & spot.keys():
            require(spot.get("aria-label"), "what can be clicked must have an aria-label")
            if spot not in out_of_reach:
                found[kind].add(spot.attrib[kind])
    moves, drafts = found["data-move"], found["data-draft"]
    require(
        moves or drafts or not out_of_reach,
        "clicks on picture.svg must lead to all the legal moves, and to no others",
    )
    return moves, drafts


def _read_svg(template: str, text: str) -> Element:
    try:
        svg = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ConformanceError(f"{template} must render as XML: {error} of its output") from error
    for element in svg.iter():
        tag = element.tag.rpartition("}")[2]
        if tag == "text":
            _check_text(template, element)
        require(
            tag not in ("style", "script") and element.get("style") is None,
            f"{template} must hold no style or script: the web board's policy blocks them",
        )
    return svg


def _check_text(template: str, text: Element) -> None:
    require(
        text.get("font-family", "").startswith("Inter"),
        f"{template} must draw its letters with write(): the PNG has no other fonts",
    )
    require(
        _IN_THE_FONT.fullmatch("".join(text.itertext())),
        f"{template} must write only Latin-1: the font has no other characters",
    )


def _check_lines(template: str, text: str, game: Game, position: Position) -> None:
    """A reply may quote our mail without quote marks, and then none of its lines may run."""
    for line in filter(None, map(str.strip, text.splitlines())):
        require(
            line.split()[0].lower() not in (game.name, *game.aliases)
            and isinstance(refusal_of(position, line), UnreadableMove),
            f"the line {line!r} of {template} reads as a move or a command: give it a label",
        )
