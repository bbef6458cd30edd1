"""Incoming mail: the SMTP, LMTP and IMAP protocols, and the reading of its bytes."""
