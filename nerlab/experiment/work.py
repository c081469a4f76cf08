"""What a worker does. Models come and go as bytes, so it needs no access to the run."""

import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nerlab.corpus.model import Text
from nerlab.taggers.base import Job, Tagging
from nerlab.taggers.families import module_of

Files = dict[str, bytes]
# A Dask worker may have several threads, and torch has one random generator and one thread count for them all.
_ALONE = threading.Lock()


def trained(family: str, job: Job) -> tuple[Files, float]:
    """The model, and the seconds that training took."""
    module = module_of(family)
    with _ALONE, tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        module.train(replace(job, folder=Path(folder)))
        return packed(Path(folder)), time.monotonic() - started


def tagged(family: str, model: Files, texts: Sequence[Text]) -> list[Tagging]:
    """Equal texts, such as a case-blind strategy's variants, are tagged once."""
    with _ALONE, tempfile.TemporaryDirectory() as folder:
        unpack(model, Path(folder))
        tagger, found = module_of(family).load(Path(folder)), list[Tagging]()
        for text in texts:
            earlier = next((done for other, done in zip(texts, found, strict=False) if other.same_as(text)), None)
            found.append(earlier or tagger.tag(text))
        return found


def packed(folder: Path) -> Files:
    return {file.name: file.read_bytes() for file in folder.iterdir() if file.is_file()}


def unpack(files: Files, folder: Path) -> None:
    for name, contents in files.items():
        (folder / Path(name).name).write_bytes(contents)
