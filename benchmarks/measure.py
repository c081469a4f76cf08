"""Seconds and peak memory of work in a new process. A child's peak starts at its parent's, so this imports little."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

_TIMED = """
import logging, time, nerlab
logging.getLogger("nerlab").setLevel("WARNING")
{setup}
started = time.perf_counter()
{code}
print(time.perf_counter() - started)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s {self.megabytes:5.0f} MB"


def command(name: str, *arguments: object, folder: Path | None = None) -> Cost:
    """The whole process of a command that is installed beside this Python."""
    return _run([Path(sys.executable).with_name(name), *map(str, arguments)], folder)[0]


def python(code: str, folder: Path, setup: str = "") -> Cost:
    """The time is that of `code` alone."""
    cost, printed = _run([sys.executable, "-c", _TIMED.format(setup=setup, code=code)], folder)
    return cost._replace(seconds=float(printed.split()[-1]))


def prepare(name: str, conll: str, folder: Path) -> Path:
    """A folder with one of the inputs of `inputs.py`."""
    script = Path(__file__).with_name("inputs.py")
    subprocess.run([sys.executable, script, name, conll, made := folder / name], check=True)
    return made


def _run(arguments: list[object], folder: Path | None) -> tuple[Cost, str]:
    started = time.perf_counter()
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(printed)
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024), printed
