"""A run as format 1 wrote it, made from the sample. Every later version must open it whole: never remake it."""

import shutil
from pathlib import Path

import pytest
from builders import rows

import nerlab
from nerlab.casing.truecaser import Truecaser

STORED = Path(__file__).with_name("format-1")


def test_its_tables():
    run = nerlab.open_run(STORED)
    assert rows(run.scores(), "system", "variant", "gold_spans", "predicted_spans", "correct_spans") == [
        ("bilstm-baseline", "original", 9, 9, 2),
        ("bilstm-baseline", "upper", 9, 14, 2),
        ("bilstm-truecase", "original", 9, 8, 2),
        ("bilstm-truecase", "upper", 9, 8, 2),
        ("outside", "original", 9, 9, 9),
    ]
    assert run.test_sets == ["test", "dev"] and run.truecaser().correct_words.tolist() == [14, 14]
    assert run.breakdown().total.tolist()[:6] == [12, 124, 53, 7, 64, 71]
    assert run.tokens().confidence.sum() == pytest.approx(452.5409)
    shares = run.where(model="bilstm").probabilities().filter(like="p(")
    assert shares.to_numpy().sum() == pytest.approx(4 * 124, abs=0.1)


def test_its_models_still_give_its_tags():
    view = nerlab.open_run(STORED).where(strategy="baseline", variant="upper")
    stored = view.cells()[0]
    tagged = view.contents.tag(view.keys[0], stored.text.by_sentence())
    assert tagged.predicted.map(stored.gold.split.relabel).tolist() == stored.predicted.tolist()


def test_its_truecaser_still_gives_its_words():
    stored = nerlab.open_run(STORED).where(strategy="truecase").cells()[0]
    assert Truecaser(STORED / "models" / "truecaser").restore(stored.text).words.same_as(stored.given)


def test_it_can_be_added_to(tmp_path):
    run = nerlab.open_run(shutil.copytree(STORED, tmp_path / "run"))
    nothing = [["O"] * len(words) for words in run.cells()[0].text.by_sentence()]
    assert nerlab.collect({"nothing": nothing}, run.path).systems == [*run.systems, "nothing"]
