"""Why a mail's text cannot be read, in the words that its sender is shown."""

ENCRYPTED = "it is encrypted"
DAMAGED = "the wrapping around its text is damaged"
TOO_DEEP = "the wrapping around its text is too deep"
ONLY_FILES = "it holds only an attachment or a picture"


class Unreadable(Exception):
    """Its message is one of the clauses above."""
