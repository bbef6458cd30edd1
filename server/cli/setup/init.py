"""turnpost init: writes the settings for a club that lives in a mailbox."""

import json
import os
import shlex
import sys
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer
from jinja2 import Environment, StrictUndefined

from turnpost.server.cli.doctor.command import Resolver, doctor
from turnpost.server.cli.options import Config
from turnpost.server.cli.setup.login import login
from turnpost.server.config.loading import load_settings
from turnpost.server.config.settings import SetupError
from turnpost.server.config.values import club_address
from turnpost.server.hosts import providers
from turnpost.server.hosts.providers import Provider
from turnpost.server.store.files import private_file

_CHOICES = "|".join(providers.NAMES)


def init(
    address: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="The address of the club's own mailbox.")
    ] = None,
    provider: Annotated[str | None, typer.Option(metavar=_CHOICES)] = None,
    no_check: Annotated[
        bool, typer.Option("--no-check", help="Ask nothing, and contact nothing.")
    ] = False,
    resolver: Resolver = None,
    config: Config = None,
) -> None:
    """Write the settings for a club that lives in a mailbox, and run doctor on them."""
    file = config or Path("config.toml")
    if os.path.lexists(file):
        raise SetupError(f"{file} exists already, and was left as it is. Edit it, or move it away.")
    if address is None and no_check:
        raise SetupError("With --no-check nothing is asked, so give --address.")
    address = _ask("The club's address", _address) if address is None else _address(address)
    chosen = _choose(provider, address.rpartition("@")[2], may_ask=not no_check)
    secret = ""
    if not no_check:
        _print_steps("At your provider:", chosen.steps)
        secret = _ask_for_secret(chosen)
    with private_file(file) as draft:
        draft.write_text(_config_text(address, chosen, secret), "utf-8")
    print(f"Wrote {file}, which only you can read.")
    steps = _steps_left(chosen, config, has_secret=bool(secret))
    if no_check:
        _print_steps("What is left to do:", (*chosen.steps, *steps))
    elif _missing_extras(chosen) or not _is_filled_in(file):
        _print_steps("What is left to do:", steps)
    else:
        if chosen.oauth:
            login(file)
        doctor(resolver, config=file)
        print(steps[-1])


def _address(text: str) -> str:
    try:
        return club_address(text)
    except ValueError as error:
        raise SetupError(f"The address {error}.") from None


def _provider_name(domain: str, text: str) -> str:
    name, owner = text.strip().lower(), providers.owner_of(domain)
    name = providers.owner_of(name) or providers.owner_of(f"{name}.com") or name  # As in `outlook`.
    if name not in providers.NAMES:
        raise SetupError(f"The provider should be one of {', '.join(providers.NAMES)}.")
    if owner and name not in (owner, "other"):
        raise SetupError(f"An address at {domain} is not at {name}. Its provider is {owner}.")
    return name


def _choose(given: str | None, domain: str, *, may_ask: bool) -> Provider:
    read, owner = partial(_provider_name, domain), providers.owner_of(domain)
    if given is not None:
        name = read(given)
    elif may_ask:
        name = _ask(f"Its provider ({', '.join(providers.NAMES)})", read, owner)
    elif owner:
        name = owner
    else:
        raise SetupError(f"With --no-check nothing is asked, so give --provider {_CHOICES}.")
    chosen = providers.provider_for(name, domain)
    if name == "other" and may_ask:
        imap = _ask("Its IMAP host", str.strip, chosen.imap_host)
        smtp = _ask("Its SMTP host", str.strip, chosen.smtp_host)
        return replace(chosen, imap_host=imap, smtp_host=smtp)
    return chosen


def _ask(question: str, read: Callable[[str], str], default: str | None = None) -> str:
    """Ask again until `read` accepts the answer."""
    while True:
        try:
            return read(typer.prompt(question, default))
        except SetupError as error:
            print(error, file=sys.stderr)


def _ask_for_secret(provider: Provider) -> str:
    what = "The app's client ID" if provider.oauth else "The app password"
    is_hidden = sys.stdin.isatty() and not provider.oauth
    try:
        typed: str = typer.prompt(
            f"{what} (or nothing, to fill it in later)", "", is_hidden, show_default=False
        )
    except typer.Abort:
        if sys.stdin.isatty():
            raise
        return ""
    # The big providers show an app password in groups, which are not a part of it.
    return "".join(typed.split()) if provider.domains else typed.strip()


def _config_text(address: str, provider: Provider, secret: str) -> str:
    templates = Environment(undefined=StrictUndefined, trim_blocks=True)
    # JSON's strings, lists and booleans are TOML's too, but for one control character.
    templates.filters["toml"] = lambda v: json.dumps(v, ensure_ascii=False).replace("\x7f", "")
    template = templates.from_string((files("turnpost.templates") / "config.txt").read_text())
    return template.render(address=address, provider=provider, secret=secret)


def _is_filled_in(file: Path) -> bool:
    """Whether no value is left empty. A variable may hold what the file lacks."""
    settings = load_settings(file)
    try:
        settings.require_filled_in()
    except SetupError:
        return False
    return True


def _missing_extras(provider: Provider) -> str:
    needed = {"imap": "imapclient"} | ({"oauth": "authlib"} if provider.oauth else {})
    return ",".join(extra for extra, module in needed.items() if not find_spec(module))


def _steps_left(provider: Provider, config: Path | None, *, has_secret: bool) -> list[str]:
    flag = f" --config {shlex.quote(str(config))}" if config else ""
    steps = []
    if extras := _missing_extras(provider):
        steps.append(f"In Turnpost's source, run: pip install '.[{extras}]'")
    if not has_secret:
        steps.append(
            "Put the app's client ID into oauth.client_id."
            if provider.oauth
            else "Put the app password into imap.password and delivery.password."
        )
    if provider.oauth:
        steps.append(f"Run `turnpost login{flag}`, and sign in as the club.")
    return [
        *steps,
        f"Run `turnpost doctor{flag}`.",
        f"Run `turnpost serve{flag}`, and mail the club the Subject help from another address.",
    ]


def _print_steps(heading: str, steps: Sequence[str]) -> None:
    print(f"\n{heading}\n")
    for number, step in enumerate(steps, start=1):
        lines = textwrap.wrap(step, 96, break_long_words=False, break_on_hyphens=False)
        print(f"{number}. " + "\n   ".join(lines))
    print()
