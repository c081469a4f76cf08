"""Seconds for reading, scoring and each table, through Python and the command line, with peers beside them.

python benchmarks/analysis_speed.py [TOKENS]
"""

import logging
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import synthetic
from seqeval.metrics import f1_score

import nerlab

TABLES = ("scores", "tokens", "entities", "confusions", "matrix", "breakdown", "budget")


def main(tokens: int, folder: Path) -> None:
    logging.getLogger("nerlab").setLevel("WARNING")
    run = synthetic.run(folder, tokens, 2, ("original",), 0.1)
    gold = synthetic.split(tokens)
    tags = synthetic.predictions(gold, 0.1, 0)
    files = [
        synthetic.write(folder / name, gold.text, column) for name, column in (("gold", gold.tags), ("mine", tags))
    ]
    print(f"{len(tags):,} tokens, {len(gold.text.words.values):,} distinct words; the best of three")
    show("read a CoNLL file", partial(nerlab.load_corpus, files[0]))

    lists = gold.text.by_sentence(gold.tags), gold.text.by_sentence(tags)
    show("span scores from lists", partial(nerlab.score, *lists), seqeval=partial(f1_score, *lists))

    def collect() -> None:
        command("nerlab", "collect", files[1], "--gold", files[0], "--out", tempfile.mkdtemp(dir=folder))

    seqscore = partial(command, "seqscore", "score", "--labels", "BIO", "--reference", *files)
    show("files to printed scores", collect, SeqScore=seqscore)
    for name in TABLES:
        show(
            f"{name}, from disk", lambda name=name: getattr(nerlab.open_run(run.path).where(system="system-0"), name)()
        )
    show("compare, from disk", lambda: nerlab.open_run(run.path).compare(*run.systems))
    show("nerlab table scores", partial(command, "nerlab", "table", run.path, "scores"))
    show("nerlab --help", partial(command, "nerlab", "--help"))


def command(name: str, *arguments: object) -> None:
    subprocess.run([Path(sys.executable).with_name(name), *map(str, arguments)], check=True, capture_output=True)


def show(title: str, work: Callable[[], object], **peers: Callable[[], object]) -> None:
    ours, *theirs = (min(timeit.repeat(each, number=1, repeat=3)) for each in (work, *peers.values()))
    beside = (f"   {peer} {time:.2f} s: {time / ours:.1f} times" for peer, time in zip(peers, theirs, strict=True))
    print(f"{title:28}{ours:6.2f} s{''.join(beside)}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(scratch))
