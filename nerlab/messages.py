"""How nerlab speaks to its user: refusals, notices and progress bars."""

import logging
import sys
from collections.abc import Callable, Iterable
from typing import Any


class NerlabError(Exception):
    """A refusal. The message is one line: where, what is wrong, and what to do."""

    def _render_traceback_(self) -> list[str]:
        # IPython's hook. nerlab's stack says nothing about a user's input.
        return [f"NerlabError: {self}"]


class _Print(logging.Handler):
    """Prints to whatever standard output is now, which in a notebook is the running cell."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), flush=True)


_log = logging.getLogger("nerlab")
_log.addHandler(_Print())
_log.setLevel(logging.INFO)
_log.propagate = False


def notify(message: str) -> None:
    """Tell the user something. `logging.getLogger("nerlab").setLevel("WARNING")` silences this and the bars."""
    _log.info(message)


def progress(description: str, total: int, unit: str) -> Any:
    """A bar with the time left, for terminal or notebook, which shows only if the work takes a while."""
    return make_bar(description, total, unit)


def _tqdm(description: str, total: int, unit: str) -> Any:
    from tqdm.auto import tqdm

    quiet = not _log.isEnabledFor(logging.INFO)
    # A log file gets a line now and then.
    pause = 0.2 if sys.stderr.isatty() or "ipykernel" in sys.modules else 20
    return tqdm(
        desc=description,
        total=total,
        unit=f" {unit}",
        unit_scale=total > 9999,
        leave=False,
        delay=pause + 0.3,
        mininterval=pause,
        disable=quiet,
    )


# A worker process has another, which reports to its parent.
make_bar: Callable[[str, int, str], Any] = _tqdm


def listing(items: Iterable[object], most: int = 12) -> str:
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def quoted(text: str) -> str:
    """A user's text for a message: short, and on one line."""
    return repr(text if len(text) <= 40 else text[:39] + "…")


def check_choice(what: str, given: object, choices: Iterable[object]) -> None:
    choices = list(choices)
    if given not in choices:
        raise NerlabError(f"no {what} {given!r}; choose from {listing(choices, 30)}")
