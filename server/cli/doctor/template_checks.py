"""Doctor's check of templates_dir, against the templates of this version."""

import difflib
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, TemplateSyntaxError, meta, nodes

from turnpost import games
from turnpost.server.cli.doctor.findings import Check, Finding
from turnpost.server.config.settings import Settings
from turnpost.server.outgoing.notices import templates as mail_templates
from turnpost.server.web.layout import STATIC, templates_for
from turnpost.templates.loading import BUILT_IN

_CHECK = Check("templates")


def check_templates(settings: Settings) -> Iterator[Finding]:
    if (folder := settings.templates_dir) is None:
        return
    if not folder.is_dir():
        yield _CHECK.failed(f"{folder} is not a folder.", "Make it, or change templates_dir.")
        return
    originals = _originals()
    own = [name for name in _files_in(folder) if not (name.endswith("~") or _is_no_template(name))]
    faults = [fault for name in own if (fault := _fault(settings, folder, name, originals))]
    yield from faults or [_CHECK.ok(f"Templates in {folder} that fit this version: {len(own)}.")]


def _files_in(folder: Path) -> list[str]:
    names = (file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file())
    return sorted(name for name in names if "/." not in f"/{name}")


def _originals() -> dict[str, Path]:
    found = {name: BUILT_IN / name for name in _files_in(BUILT_IN) if not _is_no_template(name)}
    for game in games.installed():
        for folder in reversed(game.template_folders):
            found |= {f"games/{game.name}/{name}": folder / name for name in _files_in(folder)}
    return found


def _is_no_template(name: str) -> bool:
    """A whole copy of the built-in folder has these too."""
    return name.endswith((".py", ".pyc")) or name.startswith("fonts/") or name == "config.txt"


def _fault(
    settings: Settings, folder: Path, name: str, originals: dict[str, Path]
) -> Finding | None:
    if name not in originals:
        (nearest,) = difflib.get_close_matches(name, originals, n=1, cutoff=0)
        return _CHECK.failed(f"{name} overrides nothing.", f"The nearest template is {nearest}.")
    if name.removeprefix("web/") in STATIC:
        return None
    templates = templates_for(settings) if name.startswith("web/") else mail_templates
    try:
        own, original = (file.read_text("utf-8-sig") for file in (folder / name, originals[name]))
        mismatch = _mismatch(templates.environment(None), own, original)
    except (OSError, UnicodeDecodeError):
        mismatch = "cannot be read as UTF-8"
    except TemplateSyntaxError as error:
        mismatch = f"has a mistake in line {error.lineno}: {error.message}"
    mend = f"Compare it with {originals[name]}, which is used whenever yours fails."
    return _CHECK.failed(f"{name} {mismatch.rstrip('.')}.", mend) if mismatch else None


def _mismatch(environment: Environment, own: str, original: str) -> str | None:
    environment.compile(own)
    if own == original:  # As most are, in a copy of the whole folder.
        return None
    trees = [environment.parse(source) for source in (own, original)]
    used, given = map(meta.find_undeclared_variables, trees)
    if unknown := used - given:
        return f"uses {', '.join(sorted(unknown))}, which the built-in one does not"
    has, needs = map(_parts_of, trees)
    if not any(tree.find(nodes.Extends) for tree in trees) and (missing := needs - has):
        return f"lacks the macro or block {', '.join(sorted(missing))}"
    if not own.strip():
        return "is empty"
    return "has no Subject line" if "Subject:" in original and "Subject:" not in own else None


def _parts_of(tree: nodes.Template) -> set[str]:
    macros = {macro.name for macro in tree.find_all(nodes.Macro)}
    return macros | {block.name for block in tree.find_all(nodes.Block)}
