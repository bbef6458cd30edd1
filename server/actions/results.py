"""What an action returns. The way in decides how to show it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from turnpost.server.club.notifications.views import BoardView
from turnpost.server.club.transaction import Transaction
from turnpost.server.outgoing.notices import Notice, joined, render
from turnpost.server.store import Board, Player, Tournament


@dataclass(frozen=True)
class Result:
    """What a player's action returns. Mail answers in words, and the web leads to a page."""

    #: The template in templates/mail/ that words it. None if the action's events say it all.
    template: str | None = None
    facts: Mapping[str, object] = field(default_factory=dict)
    #: What it has changed or made, if that has a page which shows the change.
    leads_to: Board | Tournament | None = None
    #: For a template that is about one board.
    view: BoardView | None = None
    #: Whom it is written for, if that is not the actor.
    reader: Player | None = None
    #: Other results, each to follow under a heading.
    sections: Sequence["Result"] = ()
    #: The text of each file, by its name. `games.zip/one.txt` is a member of an archive.
    files: Mapping[str, str] = field(default_factory=dict)

    def notice(self) -> Notice:
        assert self.template
        if self.view:
            return self.view.notice(self.template, events=(), **self.facts)
        notice = render(self.template, **self.facts)
        sections = joined("", (section.notice() for section in self.sections))
        attachment = tuple(chain.from_iterable(self.files.items()))
        return replace(notice.followed_by(sections), attachment=attachment or None)


@dataclass(frozen=True)
class AdminResult:
    """What an admin's action returns."""

    #: What `--json` prints.
    data: Any
    #: What is printed otherwise: sentences, a board, rows or named facts. If empty, the JSON.
    shown: Sequence[str | BoardView | Sequence[Mapping[str, Any]] | Mapping[str, Any]] = ()
    #: Why the command fails, once that is printed.
    failure: str | None = None
    #: What a query has worked out without the lock. It is done before anything is printed.
    change: Callable[[Transaction], None] | None = None
