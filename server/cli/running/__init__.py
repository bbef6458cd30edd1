"""The commands that run a server, or play on one."""
