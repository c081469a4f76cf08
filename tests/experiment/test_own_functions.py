import pytest
from builders import small_corpus

import nerlab
from nerlab import NerlabError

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
