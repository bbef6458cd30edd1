"""The running server: its listeners and workers wired together, with its log and metrics."""
