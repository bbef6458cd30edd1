"""A running engine, which takes commands and answers them in lines of text."""

import shlex
import shutil
import socket
import subprocess
import weakref
from collections.abc import Iterable
from time import monotonic
from typing import TextIO

#: How many seconds late an engine may be before it is taken to hang. GNU Go keeps to no clock.
PATIENCE = 20.0


class EngineFault(RuntimeError):
    """The program is missing or broken. The message says how, for the admin."""


class Program:
    """It is killed when this object is no longer used, so one start serves a whole analysis."""

    def __init__(self, command: str, *arguments: str) -> None:
        """`command` is a path, perhaps with arguments that are quoted as in a shell."""
        # Unlike a pipe, a socket can be read with a time limit.
        self._socket, theirs = socket.socketpair()
        try:
            with theirs:
                process = subprocess.Popen(
                    [*words_of(command), *arguments],
                    stdin=theirs.fileno(),
                    stdout=theirs.fileno(),
                    stderr=subprocess.DEVNULL,
                )
        except (OSError, ValueError) as error:
            self._socket.close()
            raise EngineFault(f"it cannot be started ({error})") from None
        self._lines = self._socket.makefile(encoding="utf-8", errors="replace")
        self._end = weakref.finalize(self, _end, process, self._socket, self._lines)

    def ask(self, commands: Iterable[str], *, until: str, seconds: float = 0) -> list[str]:
        """The lines of its answer, up to the first that starts with `until`, which is included."""
        deadline, answer = monotonic() + seconds + PATIENCE, []
        try:
            self._socket.settimeout(PATIENCE)
            self._socket.sendall("".join(f"{command}\n" for command in commands).encode())
            while (left := deadline - monotonic()) > 0:
                self._socket.settimeout(left)
                if not (line := self._lines.readline()):
                    raise ConnectionError
                answer.append(line.strip())
                if line.startswith(until):
                    return answer
            raise TimeoutError
        except OSError as error:
            self._end()
            is_late = isinstance(error, TimeoutError)
            raise EngineFault("it did not answer in time" if is_late else "it exited") from None


def words_of(command: str) -> list[str]:
    """A path with spaces in it needs no quotes, unless arguments follow."""
    return [command] if shutil.which(command) else shlex.split(command) or [command]


def _end(process: subprocess.Popen[bytes], connection: socket.socket, lines: TextIO) -> None:
    with process, connection, lines:
        process.kill()
