"""Adding to a run folder. Nothing finished is ever overwritten, and other data or settings are refused."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib import metadata
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nerlab.corpus.coded import Coded, Floats
from nerlab.corpus.model import Split, Task
from nerlab.messages import NerlabError, listing
from nerlab.paths import LITTER, fingerprint
from nerlab.store import tables
from nerlab.store.atomic import UNFINISHED, remove, replacing
from nerlab.store.folder import FORMAT, MANIFEST, CellId, Store, read_manifest

_LOCK = ".lock"
_HARMLESS = {_LOCK, *LITTER, f".{MANIFEST}{UNFINISHED}"}
_LIBRARIES = ("nerlab", "flair", "torch", "transformers", "python-crfsuite", "numpy")


def existing_run(path: Path) -> Store | None:
    """The run at `path`, or None where one can be started."""
    if (path / MANIFEST).exists():
        return Store.open(path)
    if path.exists() and not path.is_dir():
        raise NerlabError(f"{path}: a file, where a run needs a folder; choose another --out")
    if path.exists() and (foreign := sorted({file.name for file in path.iterdir()} - _HARMLESS)):
        raise NerlabError(f"{path}: holds {listing(foreign, 3)} and is no run; choose a new or empty folder for --out")
    return None


@contextmanager
def writing(path: Path, task: Task, language: str | None) -> Iterator[Writer]:
    """The only writer of the run at `path`. A new run in which nothing gets finished is taken away again."""
    existing_run(path)
    made_folder, new = not path.exists(), False
    try:
        path.mkdir(parents=True, exist_ok=True)
        with FileLock(path / _LOCK, timeout=0):
            new = existing_run(path) is None
            empty: dict[str, Any] = {"splits": {}, "systems": {}, "models": [], "cells": []}
            start = {"format": FORMAT, "task": task, "language": language or "en", **empty}
            writer = Writer(path, start if new else read_manifest(path))
            for what, ours, theirs in (("task", writer.task, task), ("language", writer.language, language)):
                if theirs not in (None, ours):
                    raise NerlabError(f"{path}: this run's {what} is {ours}, not {theirs}; choose another --out")
            try:
                if new:
                    writer.save()
                yield writer
            finally:
                if new := new and not writer.manifest["models"] and not writer.cells:
                    for name in ("splits", "cells", "probabilities", "models", MANIFEST):
                        remove(path / name)
    except Timeout:
        raise NerlabError(
            f"{path}: another process is writing this run; wait for it, or choose another --out"
        ) from None
    except OSError as error:
        where = error.filename or path
        raise NerlabError(
            f"{where}: {error.strerror or error}; what was finished is kept, so repeat the command"
        ) from error
    finally:
        if new and made_folder:
            with suppress(OSError):
                remove(path / _LOCK)
                path.rmdir()


class Writer(Store):
    # Systems that are made side by side are listed in this order, whichever finishes first.
    order: Sequence[str] = ()

    def check_split(self, name: str, split: Split) -> None:
        if (entry := self.manifest["splits"].get(name)) is None:
            return
        remedy = "choose another --out" + ("" if name in ("train", "dev") else ", or another name for the test set")
        if entry["checksum"] != split.checksum:
            raise NerlabError(f"{split.source}: not the data of {name!r} in {self.path} ({entry['source']}); {remedy}")
        if split.label_map and entry["label_map"] != split.label_map:
            raise NerlabError(f"{self.path}: {name!r} has the label map {entry['label_map']} in this run; {remedy}")

    def add_splits(self, splits: Mapping[str, Split]) -> None:
        for name, split in splits.items():
            self.check_split(name, split)
        for name, split in splits.items():
            is_stored = name in self.manifest["splits"] and self.split_path(name).exists()
            if is_stored and split.annotators is not None:
                self._set_annotators(name, split.annotators)
            if not is_stored:
                tables.write_split(self.split_path(name), split)
                # The file's name alone, since runs get shared.
                entry = {
                    "source": Path(split.source).name,
                    "checksum": split.checksum,
                    "label_map": dict(split.label_map),
                }
                self.manifest["splits"].setdefault(name, entry)
                self.save()

    def check_system(self, name: str, description: Mapping[str, Any]) -> None:
        """`description` has the system's model, strategy and settings."""
        if (stored := self.systems.get(name)) is None:
            return
        old, new = ({"model": d["model"], "strategy": d["strategy"], **d["settings"]} for d in (stored, description))
        if key := next((key for key in old | new if old.get(key) != new.get(key)), None):
            raise NerlabError(
                f"{self.path}: the system {name!r} has {key} {old.get(key)!r}, not {new.get(key)!r}; "
                "give the new one another name, or choose another --out"
            )

    def add_system(self, name: str, description: Mapping[str, Any]) -> None:
        """Listed on disk with its first model or cell, so a failed attempt does not claim the name."""
        self.check_system(name, description)
        if name not in self.systems:
            self.systems[name] = {**description, "versions": _versions()}
            in_order = iter([each for each in self.order if each in self.systems])
            names = [next(in_order) if each in self.order else each for each in self.systems]
            self.manifest["systems"] = {each: self.systems[each] for each in names}

    @contextmanager
    def adding_model(self, name: str) -> Iterator[Path]:
        with replacing(self.path / "models" / name) as folder:
            folder.mkdir()
            yield folder
            self.manifest.setdefault("model_checksums", {})[name] = fingerprint(folder)
        if name not in self.manifest["models"]:
            self.manifest["models"].append(name)
        self.save()

    def has_cell(self, cell: CellId) -> bool:
        if cell not in self.cells or not self.cell_path(cell).exists():
            return False
        listed = self.manifest["cells"][self.cells.index(cell)]["probabilities"]
        return not listed or self.cell_path(cell, "probabilities").exists()

    def add_cell(
        self, cell: CellId, output: tables.Output, labels: list[str] | None, probabilities: Floats | None, repaired: int
    ) -> None:
        tables.write_output(self.cell_path(cell), output)
        if labels is not None and probabilities is not None:
            tables.write_probabilities(self.cell_path(cell, "probabilities"), labels, probabilities)
        if cell not in self.cells:
            entry = {"probabilities": probabilities is not None, "repaired": repaired}
            self.manifest["cells"].append(cell._asdict() | entry)
        self.save()

    def _set_annotators(self, name: str, annotators: Coded) -> None:
        """They change no result, so they may come later, or be put right."""
        stored = self.split(name)
        if stored and not (stored.annotators and stored.annotators.same_as(annotators)):
            tables.write_split(self.split_path(name), replace(stored, annotators=annotators))

    def save(self) -> None:
        with replacing(self.path / MANIFEST) as temporary:
            temporary.write_text(json.dumps(self.manifest, indent=1) + "\n", encoding="utf-8")


def _versions() -> dict[str, str]:
    versions = {}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions
