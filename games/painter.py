"""Turns SVG into PNG, in a small process of its own.

resvg holds the interpreter lock while it paints, so in a thread it would stop the whole server.
"""

import atexit
import pickle
import subprocess
import sys
import threading
from contextlib import suppress

import resvg

_UNCHANGED = (1, 0, 0, 0, 1, 0)  # The identity, as an affine transform.


class Painter:
    """Paints one picture at a time. Its process starts with the first, and ends with ours."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._stop)

    def paint(self, svg: str) -> bytes:
        """Raises ValueError if the SVG cannot be painted."""
        with self._lock:
            try:
                answer = self._ask(svg)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._stop()  # The process has died. A new one gets one try.
                answer = self._ask(svg)
        if isinstance(answer, str):
            raise ValueError(answer)
        return answer

    def _ask(self, svg: str) -> bytes | str:
        # In a session of its own, it outlasts Ctrl-C for as long as the last mail needs it.
        process = self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        assert process.stdin and process.stdout
        pickle.dump(svg, process.stdin)
        process.stdin.flush()
        answer: bytes | str = pickle.load(process.stdout)
        return answer

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(BrokenPipeError), process:
                process.kill()


def _paint_what_comes() -> None:
    options = resvg.usvg.Options.default()  # It loads no fonts.
    while True:
        svg = pickle.load(sys.stdin.buffer)
        answer: bytes | str
        try:
            answer = resvg.render(resvg.usvg.Tree.from_str(svg, options), _UNCHANGED)
        except BaseException as error:  # Bad SVG is a Rust panic, which is no Exception.
            answer = str(error)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        _paint_what_comes()
