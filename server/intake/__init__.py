"""The mail doors: protocols, limits, and reading bytes into a letter."""
