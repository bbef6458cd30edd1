"""Blobs, by Cameron Browne (Cyberite Ltd, 2009)."""

from turnpost.games.blobs.rules import WAYS_TO_WIN, BlobsPosition, Rules
from turnpost.games.blobs.table import LARGEST_GRID, SIDES
from turnpost.games.blobs.threats import evaluate
from turnpost.games.blobs.view import BlobsView, view_of
from turnpost.games.drawing import BUILT_IN_TEMPLATES
from turnpost.games.interface import Game
from turnpost.games.options import Number, OneOf, Options
from turnpost.games.search import Search

_WAYS_IN_WORDS = (
    "Either kind of blob",
    "White inside your colour",
    "Your colour inside white",
    "Their colour inside white",
)


class Blobs(Game[BlobsPosition]):
    name = "blobs"
    title = "Blobs"
    summary = "Lay dice side by side and be the first to close a blob."
    family = "Tiles"
    showcase = "a1 g1 h1 a4 d4 c6 a5 c11 c4"
    sides = SIDES
    templates = BUILT_IN_TEMPLATES / "blobs"
    options = (
        Number(
            "num_dice",
            default=48,
            low=1,
            high=400,
            label="Dice",
            phrase="{} dice",
            phrase_for_one="1 die",
        ),
        Number(
            "max_grid",
            8,
            low=1,
            high=LARGEST_GRID,
            square=True,
            label="Rows and columns",
            phrase="a grid of at most {}x{}",
        ),
        OneOf("way_to_win", WAYS_TO_WIN, label="Win by", labels=_WAYS_IN_WORDS),
    )
    renumbers_moves = True

    def start(self, options: Options) -> BlobsPosition:
        return BlobsPosition.start(
            Rules(
                options.number("num_dice"), options.number("max_grid"), options.choice("way_to_win")
            )
        )

    def view(self, position: BlobsPosition) -> BlobsView:
        return view_of(position)

    def search(self, position: BlobsPosition, seconds: float) -> Search[BlobsPosition]:
        return Search(position, seconds, evaluate=evaluate, key=BlobsPosition.key)
