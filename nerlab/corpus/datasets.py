"""Named data sets: where they come from, and fetching them once."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from nerlab.messages import NerlabError, notify
from nerlab.paths import cache_folder

_GITHUB = "https://raw.githubusercontent.com/"


@dataclass(frozen=True)
class Dataset:
    """`files` maps each name to its SHA-256."""

    about: str
    licence: str
    citation: str
    address: str
    files: dict[str, str]


DATASETS = {
    "wnut17": Dataset(
        "English social media NER with emerging entities, 6 types",
        "CC BY 4.0",
        "Derczynski, Nichols, van Erp and Limsopatham 2017. "
        "Results of the WNUT2017 Shared Task on Novel and Emerging Entity Recognition",
        _GITHUB + "leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/",
        {
            "emerging.dev.conll": "e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8",
            "emerging.test.annotated": "2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0",
            "wnut17train.conll": "731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5",
        },
    ),
    "btc": Dataset(
        "English Twitter NER, 3 types; test is section f, dev the second half of h",
        "CC BY 4.0",
        "Derczynski, Bontcheva and Roberts 2016. Broad Twitter Corpus: A Diverse Named Entity Recognition Resource",
        _GITHUB + "GateNLP/broad_twitter_corpus/0c45ef7b1924a6b8115bceab388781590b1b553a/",
        {
            "a.conll": "ac824cc13c88283fe3cca05343e46c79ec4cd5b174429f27bf8fe0ebdc1bbf33",
            "b.conll": "504a094a0398e03fd7b394510e313b8fc844407102252182d90aea23f53cc322",
            "e.conll": "77aca745cdc28ae0fafbcf36a93ccfd15357a8db97c21d91083592dd85e348c5",
            "f.conll": "3bd2387dfc98ebc9d8b77d8b9c59826262e9beadce71ce8edde272821b9c87c8",
            "g.conll": "d53a27645cabc4e63313d573498b48b0cc5ed780d280edfbdc4fedefe23479da",
            "h.conll": "7f31215a79f3131526236203907c8d003b8e0f8ee6eef2a216ebb685340ebe39",
        },
    ),
    "ud-en-ewt": Dataset(
        "English web text with parts of speech: UPOS, and Penn tags as XPOS",
        "CC BY-SA 4.0",
        "Silveira et al. 2014. A Gold Standard Dependency Corpus for English",
        _GITHUB + "UniversalDependencies/UD_English-EWT/15d613d8447b3478787d4c278730a1e48a945efb/",
        {
            "en_ewt-ud-dev.conllu": "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
            "en_ewt-ud-test.conllu": "e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd",
            "en_ewt-ud-train.conllu": "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
        },
    ),
}


def fetch(name: str) -> list[Path]:
    """The data set's files, checked: from `NERLAB_DATA/name` if they are there, else downloaded once."""
    return [_local(name, file) or _download(name, file) for file in DATASETS[name].files]


def _local(name: str, file: str) -> Path | None:
    folder = os.environ.get("NERLAB_DATA")
    if not folder or not (path := Path(folder, name, file).expanduser()).is_file():
        return None
    # Git on Windows rewrites line ends.
    contents = path.read_bytes()
    sums = {hashlib.sha256(form).hexdigest() for form in (contents, contents.replace(b"\r\n", b"\n"))}
    if DATASETS[name].files[file] not in sums:
        raise NerlabError(f"{path}: not the published file of {name}; replace it, or load the folder by its path")
    return path


def _download(name: str, file: str) -> Path:
    import pooch

    address, folder = DATASETS[name].address + file, cache_folder("datasets") / name
    pooch.get_logger().setLevel("WARNING")
    if not (folder / file).exists():
        notify(f"Downloading {address}")
    try:
        return Path(pooch.retrieve(address, DATASETS[name].files[file], fname=file, path=folder))
    except ValueError:
        raise NerlabError(f"{address}: the download has the wrong checksum and was discarded; try again") from None
    except OSError:
        raise NerlabError(
            f"cannot download {address}; save it as {folder / file}, or set NERLAB_DATA to a folder that holds "
            f"{name}/{file}"
        ) from None
