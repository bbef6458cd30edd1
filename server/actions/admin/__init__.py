"""What the admin can do. An action's name is its command, and a field's usage is its argument."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from turnpost.server.actions.actors import Proof
from turnpost.server.actions.declaring import Action, Field, action
from turnpost.server.actions.results import AdminResult


def admin_action(
    name: str, *fields: Field, **traits: Any
) -> Callable[[Callable[..., AdminResult]], Action[AdminResult]]:
    return action(name, *fields, needs=Proof.ADMIN, **traits)


def done(sentence: str, data: object) -> AdminResult:
    return AdminResult(data, [sentence])


def table(rows: Sequence[Mapping[str, Any]], *, if_none: str) -> AdminResult:
    return AdminResult(rows, [rows or if_none])
