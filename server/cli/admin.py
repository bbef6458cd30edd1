"""The admin's actions as commands: turnpost games, players, tournaments, outbox and faults."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from inspect import Parameter, Signature
from itertools import chain
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any

import typer

from turnpost.server.actions.actors import ADMIN
from turnpost.server.actions.admin import boards, moving_in, outbox, players, tournaments
from turnpost.server.actions.declaring import Action, Field, declared_in
from turnpost.server.actions.performing import NeedsConfirmation, perform
from turnpost.server.actions.reading import UsageError, WordReader
from turnpost.server.actions.results import AdminResult
from turnpost.server.cli.options import (
    Config,
    Json,
    Yes,
    bytes_of,
    print_json,
    print_table,
    text_of,
)
from turnpost.server.club.notifications.views import BoardView
from turnpost.server.club.opening import open_club
from turnpost.server.club.privacy import departures, scrubbing
from turnpost.server.club.transaction import Club
from turnpost.server.club.transaction.refusal import Refusal
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.markup import as_text
from turnpost.server.store import NoClub


def _group(name: str, *modules: ModuleType) -> typer.Typer:
    group = typer.Typer(no_args_is_help=True, help=modules[0].__doc__)
    for action in chain.from_iterable(map(declared_in, modules)):
        if action.name.startswith(f"{name} "):
            group.command(action.name.removeprefix(f"{name} "))(_command(action))
    return group


def _command(action: Action[AdminResult]) -> Callable[..., None]:
    """A function whose signature tells Typer the action's arguments."""

    def command(as_json: bool, config: Path | None, yes: bool = False, **typed: Any) -> None:
        values = {field.name: _value(field, typed[field.name]) for field in action.fields}
        club = _open_club(load_settings(config), may_create=action is players.add)
        if action.is_query:
            with club.reading() as tx:
                report = perform(tx, action, ADMIN, values)
                if report.change:
                    club.run(report.change)
                _print(report, as_json)
        else:
            report = _change(club, action, values, is_confirmed=yes)
            _print(_scrub(club, report) if action is players.erase else report, as_json)
        if report.failure:
            raise Refusal(report.failure)

    parameters = [_parameter(field) for field in action.fields]
    if action.question:
        parameters.append(_keyword("yes", Yes, False))
    parameters += [_keyword("as_json", Json, False), _keyword("config", Config, None)]
    vars(command)["__signature__"] = Signature(parameters)
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    command.__doc__ = action.function.__doc__
    return command


def _open_club(settings: Settings, *, may_create: bool) -> Club:
    """A club's first players may be added before its server has run. Only `serve` migrates."""
    try:
        return open_club(settings, create=False)
    except NoClub:
        if not may_create:
            raise
        return open_club(settings, create=True)


def _parameter(field: Field) -> Parameter:
    """A usage is `--flag`, `--option VALUE`, `VALUE` or `[VALUE]`. With `...` it repeats."""
    if not field.usage.startswith("--"):
        argument = typer.Argument(metavar=field.usage, help=field.label or None)
        kind = list[str] if field.usage.endswith("...") else str
        default = None if field.is_optional else Parameter.empty
        return _keyword(field.name, Annotated[kind, argument], default)
    flag, _, value = field.usage.partition(" ")
    if not value:
        return _keyword(field.name, Annotated[bool, typer.Option(flag, help=field.label)], False)
    if value.endswith("..."):
        repeated = typer.Option(flag, metavar=value.removesuffix("..."), help=field.label)
        return _keyword(field.name, Annotated[list[str], repeated], None)
    secret = field.is_secret
    option = typer.Option(flag, metavar=value, help=field.label, prompt=secret, hide_input=secret)
    return _keyword(field.name, Annotated[str, option], Parameter.empty if secret else None)


def _keyword(name: str, annotation: object, default: object) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _value(field: Field, typed: Any) -> Any:
    if field.usage == "FILE":  # A transaction may run twice, and a pipe can be read only once.
        return bytes_of(Path(typed))
    try:
        return field.read(WordReader([typed])) if isinstance(typed, str) else typed
    except UsageError as error:
        raise typer.BadParameter(str(error), param_hint=field.usage) from None


def _change(
    club: Club, action: Action[AdminResult], values: Mapping[str, Any], *, is_confirmed: bool
) -> AdminResult:
    try:
        return club.run(lambda tx: perform(tx, action, ADMIN, values, is_confirmed=is_confirmed))
    except NeedsConfirmation as question:
        with suppress(typer.Abort):
            if typer.confirm(str(question), err=True):
                return _change(club, action, values, is_confirmed=True)
    raise Refusal("Nothing was changed. To go ahead without the question, give --yes.")


def _scrub(club: Club, erased: AdminResult) -> AdminResult:
    """The data folder's files can be rewritten only after the commit."""
    departures.update_list(club)
    is_scrubbed = scrubbing.scrub(club)
    later = [] if is_scrubbed else ["The server clears its files of them once they are not in use."]
    return AdminResult(erased.data | {"scrubbed": is_scrubbed}, [*erased.shown, *later])


def _print(report: AdminResult, as_json: bool) -> None:
    if as_json or not report.shown:
        print_json(report.data)
        return
    for part in report.shown:
        match part:
            case str():
                print(part)
            case BoardView():
                notice = part.notice()
                print(f"{notice.subject}\n\n{as_text(notice.blocks)}", end="")
            case Mapping():
                for name, value in part.items():
                    print(f"{name.replace('_', ' ')}: {text_of(value)}")
            case _:
                print_table(part)


games_group = _group("games", boards)
players_group = _group("players", players, moving_in)
tournaments_group = _group("tournaments", tournaments)
outbox_group = _group("outbox", outbox)
faults = _command(outbox.faults)
