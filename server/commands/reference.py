"""Prints docs/commands.md, from the same declarations as the mailed help."""

from turnpost.server.actions.player import FAMILIES

_INTRODUCTION = """\
# Commands

<!-- Written by `python -m turnpost.server.commands.reference`; change the command itself. -->

Send a command to your club's address, as the Subject of a mail or as a line of its body. If you are
new here, start with [Playing](playing.md).

- `GAME` stands for the name of a game, such as `blobs`. The command `list` names your club's games.
- Put your own words in place of the angle brackets. `<userid>` is a player's name in the club, and
  `<board>` is the number of one game in play, which each of its mails gives.
- You may leave out what is in square brackets. Three dots mean that you may give several, and a
  bar separates choices.
- Capital letters matter only in a password, and where they tell two moves apart.
"""


def reference_page() -> str:
    parts = [_INTRODUCTION]
    for family, commands in FAMILIES.items():
        parts.append(f"## {family}\n")
        for command in commands:
            parts += [f"### `{command.usage}`\n", *(f"{text}\n" for text in command.paragraphs)]
            others = [f"`{name}`" for name in command.aliases]
            others += [f"`{name}` (only in a Subject)" for name in command.subject_aliases]
            if others:
                parts.append(f"You can also write this command as {' or '.join(others)}.\n")
    return "\n".join(parts)


if __name__ == "__main__":
    print(reference_page(), end="")
