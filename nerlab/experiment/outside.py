"""Storing the results of systems that were not trained here: all of them, or none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nerlab.corpus.model import Split
from nerlab.experiment.cells import save_cell
from nerlab.messages import NerlabError, counted, notify
from nerlab.run import EXTERNAL, Run, open_run
from nerlab.store.folder import CellId
from nerlab.store.tables import Output
from nerlab.store.writer import writing
from nerlab.taggers.base import Tagging


@dataclass(frozen=True)
class Result:
    source: str
    cell: CellId
    output: Output
    tagging: Tagging
    model: str = EXTERNAL

    @property
    def description(self) -> dict[str, Any]:
        return {"model": self.model, "strategy": EXTERNAL, "settings": {}}


def store_results(path: Path, splits: Mapping[str, Split], results: Sequence[Result], language: str | None) -> Run:
    with writing(path, next(iter(splits.values())).task, language) as writer:
        for name, split in splits.items():
            writer.check_split(name, split)
        new: dict[CellId, Result] = {}
        for result in results:
            cell = result.cell
            if not cell.system.strip():
                raise NerlabError(f"{result.source}: the system's name is empty; give one with --system")
            writer.check_system(cell.system, result.description)
            earlier = writer.output(cell) if writer.has_cell(cell) else new.setdefault(cell, result).output
            if not earlier.predicted.same_as(result.output.predicted):
                raise NerlabError(
                    f"{result.source}: {cell.system!r} already has other predictions for the {cell.variant} text of "
                    f"{cell.test_set!r} (seed {cell.seed}); give these another --system, or another --seed"
                )
        writer.add_splits(splits)
        repaired: Counter[str] = Counter()
        for result in new.values():
            writer.add_system(result.cell.system, result.description)
            save_cell(writer, result.cell, result.output, result.tagging)
            repaired[result.source] += result.tagging.repaired
        for source, number in (+repaired).items():
            notify(f"{source}: {counted(number, 'ill-formed predicted span')}, read by conlleval's rules")
    return open_run(path)
