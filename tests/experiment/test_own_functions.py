import pytest
from builders import columns, rows, small_corpus, write

import nerlab
from nerlab import NerlabError
from nerlab.experiment import paper

LINEAR = nerlab.Model("linear", vectors="none", steps=15)


def swapped(words):
    return [word.swapcase() for word in words]


def both(words):
    return [words, swapped(words)]


def test_own_variants_and_strategies(tmp_path):
    strategies, variants = ["baseline", swapped, both], ["original", swapped]
    run = nerlab.train(small_corpus(), tmp_path, models=LINEAR, strategies=strategies, variants=variants)
    grid, tokens = run.grid(), run.where(strategy="swapped", variant="swapped").tokens()
    assert grid.loc["linear-both", "swapped"] > grid.loc["linear-baseline", "swapped"] + 0.1
    assert tokens.shown.tolist() == swapped(tokens.word) and tokens.given.tolist() == tokens.word.tolist()


@pytest.mark.parametrize("role", ["variants", "strategies"])
def test_another_function_under_the_same_name_is_refused(role, tmp_path):
    def upper(words):
        return [word.upper() for word in words]

    upper.__name__, options = "swapped", {"models": LINEAR, "strategies": "baseline"}
    nerlab.train(small_corpus(), tmp_path, **options | {role: swapped})
    with pytest.raises(NerlabError, match="swapped"):
        nerlab.train(small_corpus(), tmp_path, **options | {role: upper})


def test_a_function_that_drops_words_is_refused(tmp_path):
    def short(words):
        return words[1:]

    with pytest.raises(NerlabError, match="one string for each word"):
        nerlab.train(small_corpus(), tmp_path / "run", models=LINEAR, variants=short)
    assert not (tmp_path / "run").exists()


def test_the_papers_grid_scores_tweets_with_and_without_the_placeholder(tmp_path, monkeypatch):
    def train(corpus, out, **options):
        return nerlab.train(corpus, out, **options | {"models": LINEAR, "strategies": "baseline"})

    monkeypatch.setattr(paper, "train", train)
    files = dict.fromkeys(
        ("conll2003-en/train", "conll2003-en/dev", "conll2003-en/test"), "Ada/B-PER likes Thai/B-MISC"
    )
    for name, sentence in (files | {"twitter-fromreide/hege.test.tsv": "Ada/B-PER likes Thai @USER/B-ORG"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(tmp_path / name, columns(*[sentence] * 20, count=2))
    table = paper.reproduce(tmp_path, tmp_path / "out", models=["linear"]).query("variant == 'original'")
    scores = dict(rows(table, "corpus", "f1"))
    assert scores["english"] == scores["tweets without @USER"] == 1 > scores["tweets"]
