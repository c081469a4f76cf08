"""Showing the progress of worker processes here, where the terminal or the notebook is."""

import os
import signal
import threading
import time
from functools import partial
from typing import Any, Self

from loky.backend import get_context

from nerlab import messages

_PAUSE = 0.2


class Relay:
    def __init__(self) -> None:
        self.queue = get_context().Queue()
        self._bars: dict[tuple[int, int], Any] = {}

    def show(self) -> None:
        while not self.queue.empty():
            key, about, done = self.queue.get()
            if key not in self._bars:
                self._bars[key] = messages.progress(*about)
            if done is None:
                self._bars.pop(key).close()
            else:
                self._bars[key].update(done - self._bars[key].n)

    def close(self) -> None:
        for bar in self._bars.values():
            bar.close()


def report_to(queue: Any, parent: int) -> None:
    """Starts a worker. It leaves Ctrl-C to its parent, and does not outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
    messages.make_bar = partial(_Report, queue)


class _Report:
    """Stands in for a bar."""

    def __init__(self, queue: Any, description: str, total: int, unit: str) -> None:
        self._queue, self._about, self._done, self._sent = queue, (description, total, unit), 0, 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._send(None)

    def update(self, steps: int = 1) -> None:
        self._done += steps
        if time.monotonic() > self._sent + _PAUSE:
            self._send(self._done)

    def _send(self, done: int | None) -> None:
        self._sent = time.monotonic()
        self._queue.put(((os.getpid(), id(self)), self._about, done))
