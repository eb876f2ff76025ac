"""Runs the library's long calls so that Ctrl-C is obeyed at once."""

import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from types import FrameType
from typing import TypeVar

from memplan._errors import Note, with_hints

_Result = TypeVar("_Result")


class Worker:
    """One call's link to its caller: it carries notes out, and an interruption in."""

    def __init__(self) -> None:
        self.is_abandoned = False
        # A caller's callback must run on the caller's thread, and signals are seen when it does.
        self.has_callback = False
        self.notes: list[str] = []

    def run(self, call: Callable[[], _Result]) -> _Result:
        """Returns what `call` does, after turning its notes into warnings."""
        main = threading.main_thread()
        gets_signals = threading.current_thread() is main and main.is_alive()
        result = self._run_aside(call) if gets_signals and not self.has_callback else call()
        while self.notes:
            warnings.warn(with_hints(self.notes.pop(0)), Note, stacklevel=_depth_of_caller())
        return result

    def _run_aside(self, call: Callable[[], _Result]) -> _Result:
        # Python handles signals only on the main thread, and only outside of native code.
        executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix="memplan")
        try:
            result = executor.submit(call).result()
        except BaseException:
            self.is_abandoned = True
            executor.shutdown(wait=False)
            raise
        executor.shutdown()
        return result


def _depth_of_caller() -> int:
    """The `stacklevel` of the first frame outside this package."""
    depth = 1
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        depth += 1
    return depth
