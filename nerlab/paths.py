"""Where nerlab's own files are."""

import hashlib
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from platformdirs import user_cache_path

PathLike = str | os.PathLike[str]
LITTER = (".DS_Store", "Thumbs.db")  # what file managers leave in a folder


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("NERLAB_CACHE") or user_cache_path("nerlab")) / name


def bundled(path: str) -> Path:
    """A file of the repository that the wheel carries too."""
    package = Path(__file__).parent
    return (package / "bundled" if (package / "bundled").is_dir() else package.parent) / path


def numbered(folder: Path, stem: str, suffix: str) -> Iterator[Path]:
    """`stem.suffix`, `stem-2.suffix` and so on, for a file that must not replace another."""
    yield folder / f"{stem}.{suffix}"
    for number in count(2):
        yield folder / f"{stem}-{number}.{suffix}"


def fingerprint(path: Path) -> str:
    """The SHA-256 of a file, or of the files in a folder."""
    digest = hashlib.sha256()
    for file in sorted(path.iterdir()) if path.is_dir() else [path]:
        if file.is_file() and file.name not in LITTER:
            with file.open("rb") as contents:
                digest.update(hashlib.file_digest(contents, "sha256").digest())
    return digest.hexdigest()
