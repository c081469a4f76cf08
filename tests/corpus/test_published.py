"""Published corpora and outputs give their published counts."""

import pytest
from builders import CORPORA, needs_corpora, rows

import nerlab

pytestmark = needs_corpora


@pytest.mark.parametrize(
    ("source", "sentences"),
    [
        ("conll2003-en", {"train": 14041, "dev": 3250, "test": 3453}),
        ("conll2002-es", {"train": 8323, "dev": 1915, "test": 1517}),
        ("conll2002-nl", {"train": 15806, "dev": 2895, "test": 5195}),
        ("wnut17", {"train": 3394, "dev": 1009, "test": 1287}),
        ("ud-en-ewt", {"train": 12544, "dev": 2001, "test": 2077}),
        ("germeval2014/NER-de-dev.tsv", {"test": 2200}),
        ("uner-en-ewt/en_ewt-ud-test.iob2", {"test": 2077}),
        ("twitter-fromreide/hege.test.tsv", {"test": 1545}),
    ],
)
def test_loads_with_no_option(source, sentences):
    splits = nerlab.load_corpus(CORPORA / source).splits
    assert {name: split.text.sentence_count for name, split in splits.items()} == sentences


def test_btc_by_name(monkeypatch):
    monkeypatch.setenv("NERLAB_DATA", str(CORPORA))
    corpus = nerlab.load_corpus("btc")
    assert corpus.test.source.endswith("f.conll") and corpus.dev.text.sentence_count == 1000


def test_conll_outputs(tmp_path):
    outputs = [CORPORA / "conll2003-en-outputs" / f"{name}.conll" for name in ("elmo", "flair")]
    run = nerlab.collect(outputs, tmp_path, train=CORPORA / "conll2003-en" / "eng.train")
    counts = rows(run.scores(), "correct_spans", "predicted_spans", "gold_spans")
    assert counts == [(5213, 5658, 5648), (5270, 5682, 5648)]
    overall = run.compare("flair", "elmo").iloc[0]
    assert (round(100 * overall.difference, 2), overall.fixed, overall.broken) == (0.81, 122, 65)
    assert (overall.low, overall.high) == pytest.approx((0.0036, 0.0128), abs=0.0005)
    top = run.where(system="flair").confusions().iloc[0]
    assert (top["count"], run.evidence(top.word).query("form == @top.word")["count"].tolist()) == (20, [48, 46])


def test_conlleval_sample(tmp_path):
    scores = nerlab.collect(CORPORA / "conlleval-sample" / "output.txt", tmp_path).scores()
    assert rows(scores, "gold_spans", "predicted_spans", "correct_spans") == [(459, 539, 371)]


@pytest.mark.parametrize(
    ("name", "f1"),
    [("uh_ritual", 41.86), ("spinningbytes.txt", 40.78), ("sjtu_adapt.txt", 40.42), ("mic-cis.txt", 37.06)],
)
def test_wnut_outputs(name, f1, tmp_path):
    align = "position" if name == "mic-cis.txt" else "word"
    run = nerlab.collect(CORPORA / "wnut17-outputs" / name, tmp_path, gold=CORPORA / "wnut17", align=align)
    assert round(100 * run.scores().f1[0], 2) == f1
