"""The games of a PGN file, as records to import."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import chess.pgn

from turnpost.games.chess.pgn import RESULTS, TERMINATIONS, TERMS
from turnpost.games.chess.pieces import SIDES
from turnpost.games.errors import GameError
from turnpost.games.notation import tidy
from turnpost.games.records import ADJUDICATED, CANCELLED, ENDED, SWAPPED, Ending

_IS_PGN = re.compile(r'^[ \t]*(?:\[\w+ +"|1\. *[a-hN])', re.MULTILINE)
_PIECES = re.compile(
    r'(?P<tag>\[\w+[ \t]+"(?:[^"\n]|"(?![ \t]*\]))*"[ \t]*\])'
    r"|(?P<comment>\{[^}]*\})|(?P<ignored>;.*|^%.*)"
    r"|(?P<word>e\.p\.|[(){]|\$?[^\s(){;.$]+\.*)",
    re.MULTILINE,
)
_NUMBER = re.compile(r"[0-9]+\.*")
#: A move, a result, a NAG, or a sign such as `+-` or ChessBase's `N` for a novelty.
_KNOWN_WORD = re.compile(
    r"(?:[KQRBN]?[a-h]?[1-8]?[-x]?[a-h][1-8](?:=?[QRBNqrbn])?|O-O(?:-O)?|0-0(?:-0)?|Z0)?"
    r"[ND]?[^\w{\[]*|1-0|0-1|1/2-1/2|\$[0-9]+|e\.p\."
)
_STANDARD = ("", "standard", "chess", "classical", "normal", "from position")
#: Its number among those of Chess960.
_USUAL_POSITION = 518
_WINNERS = {result: side for side, result in RESULTS.items()}


@dataclass
class _GameText:
    tags: list[str] = field(default_factory=list)
    #: The words and comments after the tags.
    movetext: list[str] = field(default_factory=list)

    @property
    def words(self) -> list[str]:
        return [piece for piece in self.movetext if piece == "{" or not piece.startswith("{")]


class _MainLine(chess.pgn.BaseVisitor["_MainLine"]):
    """Collects a game without its variations, and stops at the first fault."""

    def __init__(self) -> None:
        self.tags = chess.pgn.Headers({})
        self.options: list[str] = []
        self.moves: list[str] = []
        self.comments: list[str] = []
        self.last_word = ""

    def begin_headers(self) -> chess.pgn.Headers:
        return self.tags

    def visit_header(self, tagname: str, tagvalue: str) -> None:
        if tagvalue.strip():
            self.tags[tagname] = tagvalue.strip()

    def end_headers(self) -> None:
        self.options = _options_for(self.tags)
        # Some programs give only the position, and castling is read by the variant.
        self.tags["Variant"] = "Chess960" if self.options else "Standard"

    def begin_variation(self) -> chess.pgn.SkipType:
        return chess.pgn.SKIP

    def begin_parse_san(self, board: chess.Board, san: str) -> None:
        self.last_word = f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"

    def visit_move(self, board: chess.Board, move: chess.Move) -> None:
        if not move:
            raise GameError(f"{self.last_word} passes the turn, which chess does not allow.")
        self.moves.append(board.san(move))

    def visit_comment(self, comment: str | list[str]) -> None:
        self.comments += [comment] if isinstance(comment, str) else comment

    def handle_error(self, error: Exception) -> None:
        if isinstance(error, chess.AmbiguousMoveError):
            raise GameError(f"{self.last_word} fits more than one piece.")
        raise GameError(f"{self.last_word} is not a legal move.")

    def result(self) -> "_MainLine":
        return self


def records_in(text: str) -> Iterator[dict[str, Any]]:
    """Nothing, if the text is not PGN."""
    if _IS_PGN.search(text):
        yield from map(_record_of, _games_in(text))


def _games_in(text: str) -> Iterator[_GameText]:
    """python-chess ends a game at an empty line, but files have too few of those, or too many."""
    game = _GameText()
    for piece in _PIECES.finditer(text):
        if piece["tag"]:
            if game.words:
                yield game
                game = _GameText()
            game.tags.append(piece["tag"])
        elif piece["comment"]:
            game.movetext.append(" ".join(piece["comment"].split()))
        elif piece["word"]:
            word = piece["word"].replace("\u00bd", "1/2")
            game.movetext.append(word if word.isascii() else tidy(word))
    yield game


def _record_of(game: _GameText) -> dict[str, Any]:
    _require_known_words(game.words)
    text = "\n".join([*game.tags, "", " ".join(game.movetext)])
    line = chess.pgn.read_game(io.StringIO(text), Visitor=_MainLine)
    assert line
    players = [line.tags.get(side, "").strip("?") or side for side in SIDES]
    record = {
        "options": line.options,
        "terms": line.tags.get(TERMS, "").split(),
        "players": players,
        "moves": line.moves,
        "move_times": _times(line),
        "swapped": SWAPPED in line.comments,
    }
    return record | _ending(line, _result(line.tags, game.words), players)


def _require_known_words(words: list[str]) -> None:
    """python-chess passes over what it does not know, so it would play `Sf3` as a pawn's move."""
    where = "before the first move"
    for word in words:
        if _NUMBER.fullmatch(word):
            where = f"at move {word.rstrip('.')[:9]}"
        elif word == "{":
            raise GameError(f"A comment {where} is never closed.")
        elif not _KNOWN_WORD.fullmatch(word):
            raise GameError(
                f"{word[:20]!a}, {where}, is neither a tag nor a move. PGN has the letters K, Q,"
                " R, B and N for the pieces, and other words go between { and }."
            )
    if words.count("(") != words.count(")"):
        raise GameError("The brackets around its variations do not match.")


def _options_for(tags: chess.pgn.Headers) -> list[str]:
    """The options that give the game's first position."""
    variant = tags.get("Variant", "")
    is_960 = tags.is_chess960()
    if not is_960 and variant.lower() not in _STANDARD:
        raise GameError(f"Its variant is {variant[:40]!a}, and we play only chess and Chess960.")
    try:
        number = chess.Board(tags.get("FEN", chess.STARTING_FEN), chess960=True).chess960_pos()
    except ValueError:
        number = None
    if number is None:
        raise GameError(
            "Its FEN tag starts it from a position of its own. A board here starts from the usual"
            " one, or from one of Chess960 with all castling allowed."
        )
    return [f"-960={number}"] if is_960 or number != _USUAL_POSITION else []


def _result(tags: chess.pgn.Headers, words: list[str]) -> str:
    """A game gives it twice, which shows if the file is cut short."""
    in_tag = tags.get("Result", "").replace("\u00bd", "1/2")
    at_end = words[-1] if words and words[-1] in _WINNERS else "*"
    if in_tag in _WINNERS and in_tag != at_end:
        raise GameError(
            f"Its Result tag says {in_tag}, but its moves do not end with that. Is it cut short?"
        )
    return at_end


def _ending(line: _MainLine, result: str, players: list[str]) -> dict[str, Any]:
    termination = line.tags.get("Termination", "").lower()
    last = line.comments[-1] if line.comments else ""
    reason = last.partition(": ")[2].rstrip(".") if last.startswith((ENDED, CANCELLED)) else None
    if result == "*":
        is_cancelled = termination == TERMINATIONS[Ending.CANCELLED] or last.startswith(CANCELLED)
        return {"status": "cancelled", "reason": reason} if is_cancelled else {}
    side = _WINNERS[result]
    if side is not None and termination == TERMINATIONS[Ending.TIMED_OUT]:
        reason = reason or f"{players[1 - side]} ran out of time"
    if termination == TERMINATIONS[Ending.ADJUDICATED]:
        reason = reason or ADJUDICATED
    winner = None if side is None else players[side]
    return {"status": "finished", "winner": winner, "winning_side": side, "reason": reason}


def _times(line: _MainLine) -> list[int]:
    """Every move gets the game's date, at noon so that it is that day almost anywhere."""
    try:
        day = datetime.strptime(line.tags.get("Date", ""), "%Y.%m.%d").replace(hour=12, tzinfo=UTC)
    except ValueError:  # PGN writes what it does not know as `1997.??.??`.
        return []
    return [int(day.timestamp())] * len(line.moves) if day.year >= 1970 else []
