"""Milliseconds that the kernel takes to answer a key or a click, on 10M token rows with 18% errors.

python benchmarks/kernel.py CONLL2003_FOLDER [INPUT ...]
"""

import json
import logging
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

from measure import prepare

import nerlab

INPUTS = ("12x833000", "2x5000000")


def main(run: Path) -> None:
    bench, times = nerlab.Workbench(run), defaultdict(list)
    for word in ("bake", "dilo", "mure", "sato"):
        for name, patch in actions(bench, word):
            started = time.perf_counter()
            bench._receive(None, {"patches": [patch], "exports": []}, [])
            times[name].append(1000 * (time.perf_counter() - started))
    print(f"\n{run.parent.name:32}{'first':>7}{'median':>8}{'worst':>7}")
    for name, (first, *later) in times.items():
        print(f"{name:32}{first:7.0f}{median(later):8.0f}{max(later):7.0f}")
    print(f"peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def actions(bench: Any, word: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for tab in ("errors", "compare", "overview", "review"):
        yield f"open {tab}", {"tab": tab}
        for size in (1, 2, 3, 4, 3, 2, 1, 0):
            yield f"keystroke on {tab}", {"word": word[:size]}
        if tab == "errors":
            cell = next(row for row in json.loads(bench._screen["charts"])["heat"] if "patch" in row)
            yield "heat map cell", cell["patch"]
            yield "heat map cell", {"chips": dict.fromkeys(cell["patch"]["chips"])}
            yield "table row", {"row": bench.selection.confusions().loc[0, ["word", "gold", "predicted"]].tolist()}
            yield "next page", {"page": 1}
            yield "sort", {"sort": "word"}
            yield "sort", {"sort": "count"}
            yield "correct uses", {"correct": True}
            yield "correct uses", {"correct": False}
            yield "entities or tokens", {"level": "entities"}
            yield "entities or tokens", {"level": "tokens"}
        if tab == "review":
            for action in ("gold wrong", "model wrong", "next"):
                yield action, {"act": action}


if __name__ == "__main__":
    logging.getLogger("nerlab").setLevel("WARNING")
    for input_name in sys.argv[2:] or INPUTS:
        with tempfile.TemporaryDirectory() as temporary:
            main(prepare(input_name, sys.argv[1], Path(temporary)) / "run")
