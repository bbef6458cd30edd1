"""The command language."""

from turnpost.server.commands import families  # noqa: F401  Importing them declares the commands.
