"""Span scoring of a million tokens beside seqeval and SeqScore; the best of three.

python benchmarks/peers.py CONLL2003_FOLDER
"""

import logging
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measure import command, prepare
from seqeval.metrics import f1_score

import nerlab


def main(folder: Path) -> None:
    gold, mine = folder / "test.conll", folder / "system-0.conll"
    lists = [[tags for _, tags in nerlab.load_corpus(file).test.sentences()] for file in (gold, mine)]
    show("span scores from lists", partial(nerlab.score, *lists), "seqeval", partial(f1_score, *lists))

    def collect() -> None:
        command("nerlab", "collect", mine, "--gold", gold, "--out", tempfile.mkdtemp(dir=folder))

    seqscore = partial(command, "seqscore", "score", "--labels", "BIO", "--reference", gold, mine)
    show("files to printed scores", collect, "SeqScore", seqscore)


def show(title: str, work: Callable[[], object], peer: str, peers_work: Callable[[], object]) -> None:
    ours, theirs = (min(timeit.repeat(each, number=1, repeat=3)) for each in (work, peers_work))
    print(f"{title:28}{ours:6.2f} s   {peer} {theirs:.2f} s: {theirs / ours:.1f} times")


if __name__ == "__main__":
    logging.getLogger("nerlab").setLevel("WARNING")
    with tempfile.TemporaryDirectory() as temporary:
        main(prepare("1x1000000", sys.argv[1], Path(temporary)))
