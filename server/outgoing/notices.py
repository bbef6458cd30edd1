"""A notice is the words of one mail, rendered from templates/mail/ and not yet addressed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from urllib.parse import quote

from jinja2 import TemplateError, select_autoescape
from markupsafe import Markup

from turnpost.games import registry
from turnpost.games.drawing import Viewer
from turnpost.server.config.settings import Branding
from turnpost.server.identity.tokens import Purpose, Token
from turnpost.server.outgoing.markup import Block, Kind, as_text, read_blocks
from turnpost.server.outgoing.phrases import FILTERS
from turnpost.server.store import MailPriority
from turnpost.templates.loading import BUILT_IN, Templates

#: This is in every mail. Finding it in new text tells us that our own words came back.
OUR_MARK = "a server for playing games by mail"
PICTURE_ID = "board@turnpost.invalid"


@dataclass(frozen=True)
class Picture:
    """What to draw. Delivery draws it, since that is too slow for a transaction."""

    game: str
    options: Sequence[str]
    moves: Sequence[str]
    alt: str
    #: Whom it is drawn for. Unsent mail is stored with these names.
    sight: Viewer = None
    players: Sequence[str] = ()


@dataclass(frozen=True)
class Notice:
    subject: str
    blocks: tuple[Block, ...]
    picture: Picture | None = None
    #: For each file in turn, its name and its text.
    attachment: tuple[str, ...] | None = None
    #: The number of the board whose thread it joins.
    thread: int | None = None
    #: What a reply to it may do without a password.
    token: Token | None = None
    #: Its reader is to move, and can do so by replying.
    is_for_a_move: bool = False
    #: It goes to many, or can wait for answers, turns and warnings.
    is_bulk: bool = False
    #: Its reader is playing on the board's page, and will probably see all of it there.
    is_postponed: bool = False
    priority: MailPriority = MailPriority.MEMBER
    #: The board whose deadline it warns of. What becomes of the mail is noted there.
    warning_for: int | None = None
    #: The digest of the reset code in it, whose day begins when the mail goes out.
    reset_digest: str | None = None

    @property
    def stands_alone(self) -> bool:
        """Whether it is of use only as a mail of its own, and not as part of a report."""
        is_question = self.token is not None and self.token.purpose is Purpose.QUESTION
        return self.is_for_a_move or is_question or self.attachment is not None

    @property
    def shows_picture(self) -> bool:
        return Block(Kind.PICTURE) in self.blocks

    def followed_by(self, other: "Notice") -> "Notice":
        return replace(self, blocks=self.blocks + other.blocks)

    def text(self, club: Branding) -> str:
        return as_text([*self.blocks, Block(Kind.PARAGRAPH, _footer(club))])

    def html(self, club: Branding, our_address: str, *, with_picture: bool) -> str:
        facts = {"notice": self, "address": our_address, "footer": _footer(club)}
        picture = {"picture": self.picture if with_picture else None, "picture_id": PICTURE_ID}
        return templates.render("mail/layout.html", facts | picture)


def _footer(club: Branding) -> str:
    contact = f" Its admin: {club.contact}" if club.contact else ""
    return f"Sent by {club.name}, {OUR_MARK}.{contact}"


def render(template: str, /, **facts: object) -> Notice:
    """Render templates/mail/TEMPLATE.txt, whose first line is `Subject: ...`."""
    text = templates.render(f"mail/{template}.txt", facts, check=_require_subject)
    first_line, _, body = text.lstrip().partition("\n")
    return Notice(first_line.removeprefix("Subject:").strip(), tuple(read_blocks(body)))


def _require_subject(text: str) -> None:
    if not text.lstrip().startswith("Subject:"):
        raise TemplateError("its first line is no Subject")


def joined(subject: str, notices: Iterable[Notice]) -> Notice:
    """Several notices as the sections of one. Their pictures and attachments are left out."""
    blocks: list[Block] = []
    for notice in notices:
        blocks += [Block(Kind.HEADING, notice.subject), *notice.blocks]
    return Notice(subject, tuple(blocks))


def table(rows: Iterable[Sequence[object]], *headings: str) -> str:
    """Columns padded to their widest cell. Bars keep a row from reading as a command."""
    cells = [[str(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = ("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
    return "\n".join(["```", *lines, "```"])


@lru_cache(maxsize=256)  # Most blocks of a board's mail are those of the last one.
def block_html(block: Block, address: str) -> Markup:
    return Markup(templates.render("mail/block.html", {"block": block, "address": address}))


def size_in_mail(block: Block, address: str) -> int:
    """The most bytes that the block adds to a mail: as text and as HTML, in base 64."""
    both = f"{as_text([block])}\n{block_html(block, address)}\n"
    return len(both.replace("\n", "\r\n").encode()) * 137 // 100


def said_by(text: str, userid: str) -> str:
    return "\n".join(f"> {userid}: {line}" for line in text.splitlines() if line.strip())


templates = Templates(
    [BUILT_IN],
    overridden_in=[""],
    autoescape=select_autoescape(["html"]),
    filters={
        **FILTERS,
        "block_html": block_html,
        "table": table,
        "said_by": said_by,
        "quoted": partial(quote, safe="@"),
    },
)
templates.set_globals(
    leading_games=registry.leading, example_game=registry.for_examples, club=Branding()
)
