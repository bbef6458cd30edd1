"""Incoming mail: the SMTP, LMTP and IMAP protocols, and reading bytes into a Letter."""
