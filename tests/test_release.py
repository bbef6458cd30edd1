"""What a release ships beside its code: the lock, the changelog and the manual."""

import re
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.program import REPOSITORY

PROJECT = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


def test_the_lock_pins_every_dependency_and_names_no_host():
    lines = (REPOSITORY / "requirements.lock").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    extras = PROJECT["optional-dependencies"].values()
    wanted = map(Requirement, [*PROJECT["dependencies"], *(each for e in extras for each in e)])

    assert all([each.operator for each in pin.specifier] == ["=="] for pin in pins)
    assert {canonicalize_name(each.name) for each in wanted} <= {pin.name for pin in pins}


def test_the_changelog_starts_with_this_version():
    versions = re.findall(r"^## (\d\S*)", (REPOSITORY / "CHANGELOG.md").read_text(), re.M)

    assert versions[0] == PROJECT["version"]


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?```", "", page.read_text())


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_in_the_manual_leads_somewhere(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    links = re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))

    assert [link for link in links if not leads_somewhere(link)] == []
