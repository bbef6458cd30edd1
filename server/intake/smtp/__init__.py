"""Listening for mail over SMTP and LMTP."""
