"""The commands that inspect and change a club."""
