"""Who is who: mail addresses, and the tokens that stand in for a password."""
