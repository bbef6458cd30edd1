"""Prints docs/commands.md, from the same declarations as the mailed help."""

from turnpost.server.actions.player import FAMILIES

_INTRODUCTION = """\
# Commands

<!-- Written by `python -m turnpost.server.commands.reference`; change the command itself. -->

`GAME` is `blobs`, `gobblet` or any other installed game. Put your own words in place of the angle
brackets; what is in square brackets may be left out. Only a password's letter case counts.
[Playing](playing.md) says where in a mail a command goes.
"""


def reference_page() -> str:
    parts = [_INTRODUCTION]
    for family, commands in FAMILIES.items():
        parts.append(f"## {family}\n")
        for command in commands:
            parts += [f"### `{command.usage}`\n", *(f"{text}\n" for text in command.paragraphs)]
            others = [f"`{name}`" for name in command.aliases]
            others += [f"`{name}`, in a Subject" for name in command.subject_aliases]
            if others:
                parts.append(f"Also {' or '.join(others)}.\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference_page(), end="")
