import itertools

import numpy as np
import pytest
from builders import SAMPLE, rows
from scipy import sparse
from scipy.special import log_softmax

import nerlab
from nerlab.cli import main
from nerlab.corpus.model import Text
from nerlab.taggers import loglinear, maxent


def tagged(*sentences):
    return [[tuple(token.split("/")) for token in sentence.split()] for sentence in sentences]


def trained(folder, train, test, strategy="baseline", **settings):
    corpus = nerlab.load_corpus(train=tagged(*train), dev=tagged(*train[:1]), test=tagged(*test))
    run = nerlab.train(corpus, folder, models=nerlab.Model("maxent", **settings), strategies=strategy)
    return run.where(variant="original"), maxent.load(folder / f"models/maxent-{strategy}/seed-0")


def test_a_rare_word_goes_by_its_spelling_and_a_known_one_by_the_dictionary(tmp_path):
    stems = ["".join(letters) for letters in itertools.product("bcdf", "aeiou")]
    train = [f"it/PRP {stem}ing/VBG" for stem in stems] + [f"it/PRP {stem}ed/VBD" for stem in stems]
    run, _ = trained(tmp_path, [*train, "a/DT king/NN"], ["it/PRP zorping/VBG", "it/PRP zorped/VBD", "it/PRP king/NN"])
    assert (
        run.scores().accuracy[0] == 1
        and run.where(word="king").probabilities().filter(like="p(").iloc[0].idxmax() == "p(VBG)"
    )


@pytest.mark.parametrize("strategy", ["baseline", "augment"])
def test_cut_offs_count_the_text_once_whatever_the_strategy(tmp_path, strategy):
    train = ["11/A 22/B"] * 10 + ["33/C 44/D"] * 9 + ["55/E 66/F"] * 4
    _, model = trained(tmp_path, train, train[:1], strategy)
    assert [word for word, common in model.templates.words.items() if common] == ["11", "22", "33", "44"]
    # A and B have the word, two tag histories and four neighbours; C and D only the word; E and F only spelling.
    assert (model.weights != 0).sum(axis=0).tolist() == [7, 7, 1, 1, 5, 5]


def test_a_wide_beam_finds_the_best_path_and_a_greedy_one_does_not(tmp_path):
    train = ["a/X b/P"] * 30 + ["a/X b/Q"] * 30 + ["a/Y b/R"] * 45
    for beam, path in ((1, "X"), (5, "Y")):
        _, model = trained(tmp_path / str(beam), train, train[:1], beam=beam)
        assert model.tag(Text.of([["a", "b"]])).tags[0] == path


def test_the_optimiser_agrees_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression

    random = np.random.default_rng(0)
    holds, classes = sparse.csr_array((random.random((300, 12)) < 0.3).astype("f4")), random.integers(4, size=300)
    ours = loglinear.fit(holds, classes, np.ones((12, 4), bool), 0.5, 200, "")
    theirs = LogisticRegression(C=2, fit_intercept=False, tol=1e-8).fit(holds.astype(float), classes)
    assert np.allclose(np.exp(log_softmax(holds @ ours, axis=1)), theirs.predict_proba(holds), atol=0.002)


def test_difficult_words_come_from_training_errors_and_are_compared(tmp_path, capsys):
    # The tag of each word depends on the next in opposite ways, which only a specialised feature can learn.
    xor = ["up/A 1/N", "up/B 2/N", "off/B 1/N", "off/A 2/N"] * 20
    for name, sentences in (("train", xor), ("dev", xor[:4]), ("test", [*xor, "never/Z 1/N"])):
        (tmp_path / f"{name}.txt").write_text("\n\n".join(s.replace(" ", "\n").replace("/", " ") for s in sentences))
    options = ["--model", "maxent", "--strategy", "baseline", "--variant", "original", "--difficult-words", "50"]
    assert main(["train", str(tmp_path), "--out", str(tmp_path / "run"), *options]) == 0
    assert "95% interval" in capsys.readouterr().out
    run = nerlab.open_run(tmp_path / "run")
    assert {("off", 20), ("up", 20)} >= set(rows(run.difficult_words(), "word", "mistakes")) != set()
    assert run.compare("maxent-difficult-baseline", "maxent-baseline").low[0] > 0.1


def test_every_strategy_and_a_span_task(tmp_path):
    strategies = ["baseline", "caseless", "truecase", "augment", "mixed", "truecase-both"]
    run = nerlab.train(SAMPLE, tmp_path, models=nerlab.Model("maxent", steps=25), strategies=strategies, jobs=1)
    grid = run.grid()
    assert (grid.original > 0.3).all() and grid.lower["maxent-augment"] > grid.lower["maxent-baseline"]
    assert np.allclose(run.probabilities().filter(like="p(").sum(axis=1), 1, atol=0.01)
