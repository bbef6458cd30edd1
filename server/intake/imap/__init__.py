"""Fetching mail from an IMAP mailbox."""
