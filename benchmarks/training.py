"""How training and tagging grow with the input: one epoch or ten steps, through `nerlab train`, with no download.

python benchmarks/training.py CONLL2003_FOLDER [INPUT ...]
"""

import sys
import tempfile
from pathlib import Path

from measure import command, prepare

INPUTS = ("sample", "conll", "tenfold", "200-tags", "one-sentence")
MODELS = {
    "maxent": "--set steps=10",
    "linear": "--set steps=10 --vectors none",
    "bilstm": "--set epochs=1 --vectors none",
}
# CRFsuite's steps grow with the square of the tags, of which IOBES makes 401.
TOO_LONG = {("200-tags", "linear")}


def main(conll: str, names: list[str], scratch: Path) -> None:
    print(f"{'':14}{''.join(f'{model:>20}' for model in MODELS)}")
    for name in names:
        folder = prepare(name, conll, scratch)
        cell = "train . --strategy baseline --variant original --model"
        costs = (
            "not run"
            if (name, m) in TOO_LONG
            else command("nerlab", *f"{cell} {m} {how} --out {m}".split(), folder=folder)
            for m, how in MODELS.items()
        )
        print(f"{name:14}{''.join(f'{cost!s:>20}' for cost in costs)}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], sys.argv[2:] or list(INPUTS), Path(temporary))
