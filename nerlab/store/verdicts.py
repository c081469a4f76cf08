"""A run's verdicts: one file, oldest first, which each change replaces whole under a lock of its own."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from nerlab.corpus.verdict import Verdict
from nerlab.messages import NerlabError
from nerlab.store.atomic import replacing

_FILE, _LOCK = "verdicts.json", ".verdicts.lock"


def read_verdicts(run: Path) -> list[Verdict]:
    """Those that hold: the last one for each place."""
    latest: dict[object, Verdict] = {}
    for verdict in _read(run):
        latest.pop(verdict.place, None)
        latest[verdict.place] = verdict
    return list(latest.values())


@contextmanager
def changing_verdicts(run: Path) -> Iterator[list[Verdict]]:
    """All that were given, to change in place. They are on disk when the block ends."""
    try:
        with FileLock(run / _LOCK, timeout=30):
            yield (verdicts := _read(run))
            lines = ",\n".join(json.dumps(vars(verdict)) for verdict in verdicts)
            with replacing(run / _FILE) as temporary:
                temporary.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
    except Timeout:
        raise NerlabError(f"{run / _FILE}: another process holds it, so nothing was saved; try again") from None
    except OSError as error:
        raise NerlabError(f"{run / _FILE}: {error.strerror}, so this change was not saved; mend that first") from None


def _read(run: Path) -> list[Verdict]:
    try:
        return [Verdict(**fields) for fields in json.loads((run / _FILE).read_text(encoding="utf-8"))]
    except FileNotFoundError:
        return []
    except (OSError, ValueError, TypeError):
        raise NerlabError(f"{run / _FILE}: damaged or unreadable, and left as it is; restore or mend it") from None
