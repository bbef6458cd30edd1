"""Runs functions in child processes, and kills those that overrun their time.

Only a process can be stopped whatever it does: no thread can interrupt a loop in C, such as a
regular expression's. Each child has a socket of its own, so its end disturbs no other call.

The library pebble does not fit: killing one of its calls stalls the others, and a worker can
outlive the server.
"""

import atexit
import os
import pickle
import selectors
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from turnpost.server.isolation import starvation

ResultT = TypeVar("ResultT")
_STARTING_SECONDS = 60
#: A call waits so long for a busy process to come free, before another is started.
_MOMENT_SECONDS = 0.01
#: A call that is late for want of a processor is looked at again so often.
_STARVED_SECONDS = 0.25


class CallFailed(Exception):
    """A call gave no result. The message says why, and is safe to log and to store."""


class Raised(CallFailed):
    """The function raised. The message is the error's type and where it arose."""


class Overran(CallFailed):
    """The call took longer than its limit, so its process was killed."""


class Died(CallFailed):
    """The process exited, crashed or was killed during the call."""


class NoProcess(Exception):
    """None is free, or none can be started. The same call may succeed later."""


class ProcessPool:
    """Up to `size` processes. Each starts when it is first needed, and ends with ours.

    A new process first runs `initializer`, whose time counts against no call. That is the place
    for slow imports. `niceness` lowers the priority of the processes.
    """

    def __init__(
        self, size: int, *, initializer: Callable[[], object] | None = None, niceness: int = 0
    ) -> None:
        self._initializer, self._niceness = initializer, niceness
        self._threads = ThreadPoolExecutor(size, "process-pool")
        self._idle: list[_Child] = []
        self._busy: set[_Child] = set()
        self._starting = threading.Lock()
        self._stops = 0
        atexit.register(self.stop)

    def submit(
        self, function: Callable[..., ResultT], *arguments: object, seconds: float
    ) -> Future[ResultT]:
        """Call `function(*arguments)`. These and the result must be picklable.

        The seconds count from when a process takes the call, and a busy machine stretches them.
        The future raises CallFailed, or NoProcess, which is not the call's fault.
        """
        return self._threads.submit(self._call, self._stops, function, arguments, seconds)

    def stop(self) -> None:
        """Kill the processes, and fail the calls so far. A later call starts a new process."""
        self._stops += 1
        for child in list(self._busy):
            child.kill()
        while idle := self._take_idle():
            idle.close()

    def _call(
        self, stops: int, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float
    ) -> Any:
        child = self._take_idle() or self._wait_or_start()
        self._busy.add(child)
        try:
            if stops != self._stops:  # The pool was stopped before this call had its process.
                child.close()
                raise Died("its process was stopped")
            return child.call(function, arguments, seconds)
        finally:
            self._busy.remove(child)
            if child.returncode is None:
                self._idle.append(child)

    def _take_idle(self) -> "_Child | None":
        """The one that was used last, since its caches are the warmest."""
        with suppress(IndexError):
            while (child := self._idle.pop()).poll() is not None:
                child.close()
            return child
        return None

    def _wait_or_start(self) -> "_Child":
        """Processes start one by one, so that a burst of quick calls does not start them all."""
        with self._starting:
            time.sleep(_MOMENT_SECONDS)
            return self._take_idle() or self._start()

    def _start(self) -> "_Child":
        try:
            child = _Child()
        except OSError as error:
            raise NoProcess(f"a child process did not start: {error.strerror}") from None
        try:
            child.call(os.nice, (self._niceness,), _STARTING_SECONDS)
            if self._initializer:
                child.call(self._initializer, (), _STARTING_SECONDS)
        except CallFailed as failure:
            child.close()
            raise NoProcess(f"a child process did not start: {failure}") from None
        return child


class _Child(subprocess.Popen[bytes]):
    """Our end of one process, which runs `child.py`."""

    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(_STARTING_SECONDS)  # For passing a call or a reply, once begun.
        self._replies = self._socket.makefile("rb")
        with theirs:
            # It is a new interpreter, since a fork would copy the locks that our threads hold.
            super().__init__(
                [sys.executable, "-P", "-m", f"{__package__}.child", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,  # The child ends itself when this closes.
                stdout=2,  # What it prints must not get into a command's JSON.
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # It outlasts Ctrl-C while the last mail needs it.
            )

    def call(self, function: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> Any:
        # The call is pickled apart, so that the child reads all of it even if an import fails.
        request = pickle.dumps((seconds, pickle.dumps((function, arguments))))
        allowance = starvation.seconds_used(self.pid) + seconds
        try:
            self._socket.sendall(request)
            self._await_reply(seconds, allowance)
            trace, result = pickle.load(self._replies)
        except TimeoutError:
            self.close()
            raise Overran(f"no answer within {seconds:g} s") from None
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            raise Died("its process died") from None
        if trace:
            raise Raised(trace)
        return pickle.loads(result)

    def _await_reply(self, seconds: float, allowance: float) -> None:
        """Past its time a call must be asleep, or have had that much of a processor, to overrun."""
        with selectors.PollSelector() as selector:
            selector.register(self._socket, selectors.EVENT_READ)
            while not selector.select(seconds):
                # It may have answered, and gone to sleep, while we looked.
                if not (starvation.is_starved(self.pid, allowance) or selector.select(0)):
                    raise TimeoutError
                seconds = _STARVED_SECONDS

    def kill(self) -> None:
        """This also kills the programs that it has started, such as a chess engine."""
        if self.returncode is None:  # Otherwise its id may be another's by now.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        with self, self._socket, self._replies:
            self.kill()
