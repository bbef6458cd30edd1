"""The running server: its doors and workers wired together, with its log and metrics."""
