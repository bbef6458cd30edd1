"""turnpost verify: checks a record's dice, with no server and no database."""

from pathlib import Path
from typing import Annotated

import typer

from turnpost.games import dice
from turnpost.games.interface import has_chance
from turnpost.server.cli.options import Json, bytes_of, print_done
from turnpost.server.club.boards.records import read_record
from turnpost.server.club.transaction.refusal import Refusal

Promised = Annotated[
    str | None, typer.Option(metavar="HEX", help="The seed's SHA-256, from the board's first mail.")
]


def verify(file: Path, sha256: Promised = None, as_json: Json = False) -> None:
    """Check that each roll in a finished board's record follows from its seed."""
    game, record = read_record(bytes_of(file))
    if not has_chance(game):
        raise Refusal(f"{game.title} has no dice, so there is nothing to verify.")
    if not record.seed:
        raise Refusal("This record has no seed. A board gives it out once it has ended.")
    digest = dice.sha256(record.seed)
    for promised, where in ((record.seed_sha256, "the record says"), (sha256, "you gave")):
        if promised is not None and "".join(promised.split()).lower() != digest:
            raise Refusal(f"The seed's SHA-256 is {digest}, which is not what {where}.")
    rolls = dice.verify(game, record.options, record.moves, record.seed)
    imported = rolls.start - 1
    if imported and not rolls:
        raise Refusal("All of its rolls came with an import, so none can be checked.")
    sentences = [f"Rolls that follow from the seed: {len(rolls)}."]
    if imported:
        sentences.append(f"The {imported} before them came with an import, and cannot be checked.")
    sentences += [
        f"The seed's SHA-256 is {digest}.",
        "It is the one that you gave." if sha256 else "Compare it with the board's first mail.",
    ]
    facts = {"rolls": len(rolls), "imported_rolls": imported, "seed_sha256": digest}
    print_done("\n".join(sentences), facts, as_json=as_json)
