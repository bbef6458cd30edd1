"""Reads config.toml, and names each fault in it in one line."""

import difflib
import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_settings import SettingsError

from turnpost.server.config.sections import Section
from turnpost.server.config.settings import Settings, SetupError

ModelT = TypeVar("ModelT", bound=BaseModel)


def load_settings(file: Path | None = None) -> Settings:
    """Read `file`, or ./config.toml if there is one. Raises SetupError."""
    if file is None and Path("config.toml").exists():
        file = Path("config.toml")
    source = f"{file} or a TURNPOST_ variable" if file else "a TURNPOST_ variable"
    written = _read_toml(file) if file else {}
    # BaseSettings would take a key such as `_env_file` as an order to itself.
    if unknown := [key for key in written if key not in Settings.model_fields]:
        raise SetupError(f"In {file}: {_unknown_key((unknown[0],))}")
    try:
        settings = Settings(**written)
    except ValidationError as error:
        faults = " ".join(_fault(e["loc"], e["type"], e["msg"]) for e in error.errors())
        raise SetupError(f"In {source}: {faults}") from None
    except SettingsError as error:
        raise SetupError(f"In {source}: {error}") from None
    return _with_paths_from(file.absolute().parent if file else Path.cwd(), settings)


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise SetupError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SetupError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(
            f"{file} is not valid TOML: {error}."
            ' A line reads key = "text", with plain spaces and straight quotes.'
        ) from None


def _fault(location: tuple[int | str, ...], kind: str, message: str) -> str:
    if kind == "extra_forbidden":
        return _unknown_key(location)
    message = message.removeprefix("Value error, ").removeprefix("Input ")
    return f"{'.'.join(map(str, location))} {message[0].lower()}{message[1:]}.".lstrip()


def _unknown_key(location: tuple[int | str, ...]) -> str:
    key = ".".join(map(str, location))
    known = known_keys()
    # A right key in the wrong section is the commonest slip.
    misplaced = [name for name in known if name.rpartition(".")[2] == str(location[-1]).lower()]
    nearest = difflib.get_close_matches(key.lower(), misplaced or known, n=1, cutoff=0)
    return f"{key} is not a setting. The nearest one is {nearest[0]}."


def known_keys() -> list[str]:
    """Every section and key, as `smtp` and `smtp.port`."""
    keys = []
    for name, field in Settings.model_fields.items():
        keys.append(name)
        if isinstance(field.default, Section):
            keys += [f"{name}.{key}" for key in type(field.default).model_fields]
    return keys


def _with_paths_from(folder: Path, model: ModelT) -> ModelT:
    """Make each relative path start at `folder`."""
    changes: dict[str, object] = {}
    for name, value in model:
        if isinstance(value, Path):
            changes[name] = folder / value.expanduser()
        elif isinstance(value, Section):
            changes[name] = _with_paths_from(folder, value)
    return model.model_copy(update=changes)
