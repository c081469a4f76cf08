import pandas as pd
import pytest
from builders import columns, rows, write

import nerlab
from nerlab.experiment import paper
from nerlab.paths import bundled


@pytest.fixture
def corpora(tmp_path):
    files = dict.fromkeys(
        ("conll2003-en/train", "conll2003-en/dev", "conll2003-en/test"), "Ada/B-PER likes Thai/B-MISC"
    )
    for name, sentence in (files | {"twitter-fromreide/hege.test.tsv": "Ada/B-PER likes Thai @USER/B-ORG"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write(tmp_path / name, columns(*[sentence] * 20, count=2))
    return tmp_path


def test_tweets_are_scored_with_and_without_the_placeholder(corpora, monkeypatch):
    def train(corpus, out, **options):
        models = [nerlab.Model("linear", name=name, vectors="none", steps=15) for name in ("linear", "mine")]
        return nerlab.train(corpus, out, **options | {"models": models, "strategies": "baseline"})

    monkeypatch.setattr(paper, "train", train)
    table = paper.reproduce(corpora, corpora / "out", models=["linear"]).query("variant == 'original'")
    scores = dict(rows(table, "corpus", "f1"))
    assert scores["english"] == scores["tweets without @USER"] == 1 > scores["tweets"]
    assert set(table.model) == {"linear"}


def test_a_named_transformer_has_its_own_settings_and_rows(corpora, encoder, monkeypatch):
    name = "transformer-no-context"
    monkeypatch.setitem(paper._NAMED, name, paper._NAMED[name] | {"encoder": str(encoder), "epochs": 1})
    table = paper.reproduce(corpora, corpora / "out", models=[name])
    assert set(rows(table, "model", "strategy")) == {(name, "mixed")}
    stored = nerlab.open_run(corpora / "out/english").contents.store.systems
    assert stored[f"{name}-mixed"]["settings"]["context"] is False


def test_the_chart_marks_the_systems_that_read_document_context(tmp_path):
    scores = pd.read_csv(bundled("data/casing-scores.csv")).assign(published=0.9)
    chart = nerlab.chart(scores.query("corpus == 'english' and strategy == 'mixed'"))
    drawn = nerlab.export(chart, tmp_path / "chart.svg").read_text(encoding="utf-8")
    assert ">transformer, mixed †<" in drawn
    assert ">transformer-no-context, mixed<" in drawn
