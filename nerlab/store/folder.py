"""Reading a run folder. Only what `run.json` lists is part of the run, and nothing here unpickles."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

from nerlab.corpus.coded import Floats
from nerlab.corpus.model import Split, Task
from nerlab.messages import NerlabError
from nerlab.paths import fingerprint
from nerlab.store import tables

FORMAT = 1
MANIFEST = "run.json"
_PARTS = {"task", "language", "splits", "systems", "models", "cells"}


class CellId(NamedTuple):
    system: str
    seed: int
    test_set: str
    variant: str


class Store:
    def __init__(self, path: Path, manifest: dict[str, Any]) -> None:
        self.path, self.manifest = path, manifest

    @classmethod
    def open(cls, path: Path) -> Store:
        return cls(path, read_manifest(path))

    @property
    def task(self) -> Task:
        return self.manifest["task"]

    @property
    def language(self) -> str:
        return self.manifest["language"]

    @property
    def systems(self) -> dict[str, dict[str, Any]]:
        return self.manifest["systems"]

    @property
    def test_sets(self) -> list[str]:
        """In the order in which they were added, but for dev and train, which come last."""
        return sorted(self.manifest["splits"], key=lambda name: (name == "train", name == "dev"))

    @property
    def cells(self) -> list[CellId]:
        return [CellId(*(cell[key] for key in CellId._fields)) for cell in self.manifest["cells"]]

    def split(self, name: str) -> Split | None:
        if (entry := self.manifest["splits"].get(name)) is None:
            return None
        return tables.read_split(self.split_path(name), self.task, entry["source"], entry["label_map"])

    def output(self, cell: CellId) -> tables.Output:
        return tables.read_output(self.cell_path(cell))

    def probabilities(self, cell: CellId) -> dict[str, Floats] | None:
        if not self.manifest["cells"][self.cells.index(cell)]["probabilities"]:
            return None
        return tables.read_probabilities(self.cell_path(cell, "probabilities"))

    def model_folder(self, name: str) -> Path | None:
        """Where a finished model is."""
        folder = self.path / "models" / name
        if not (name in self.manifest["models"] and folder.is_dir() and any(folder.iterdir())):
            return None
        if (stored := self.manifest.get("model_checksums", {}).get(name)) and stored != fingerprint(folder):
            raise NerlabError(f"{folder}: this model is damaged; restore it, or remove the folder and train again")
        return folder

    def split_path(self, name: str) -> Path:
        return self.path / "splits" / _file_name(name)

    def cell_path(self, cell: CellId, kind: str = "cells") -> Path:
        return self.path / kind / _file_name(*cell)


def read_manifest(path: Path) -> dict[str, Any]:
    file = path / MANIFEST
    if not file.is_file():
        raise NerlabError(f"{path}: no run here; make one with `nerlab train`, `nerlab collect` or `nerlab demo`")
    try:
        manifest = json.loads(file.read_text(encoding="utf-8"))
    except ValueError:
        manifest = None
    if isinstance(manifest, dict) and isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise NerlabError(
            f"{path}: a run of format {manifest['format']}; this nerlab reads format {FORMAT}, so upgrade"
        )
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT or not manifest.keys() >= _PARTS:
        raise NerlabError(f"{file}: damaged, or not nerlab's; restore it, or use another folder")
    return manifest


def _file_name(*key: object) -> str:
    # Names are users' text, so the readable part is cut down to what every file system takes.
    readable = "".join(c if c.isascii() and c.isalnum() else "-" for c in "-".join(map(str, key)))[:80]
    return f"{readable}-{hashlib.sha256(json.dumps(key).encode()).hexdigest()[:8]}.parquet"
