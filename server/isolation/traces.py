"""Where an error arose, in a form that is safe to log and to store."""

import traceback
from pathlib import Path


def trace_of(error: BaseException) -> str:
    """The error's type and where it arose. Its message is left out: it may quote a password."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [f"{'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames]
    return " < ".join([type(error).__name__, *reversed(places)])
