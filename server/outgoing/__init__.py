"""Notices into mail, the outbox, and its delivery."""
