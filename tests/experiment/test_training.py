import json

import pytest
from builders import TINY, small_corpus, write

import nerlab
from nerlab import NerlabError


def train(folder, corpus=None, **options):
    options = {"models": TINY, "strategies": "baseline"} | options
    return nerlab.train(corpus or small_corpus(), folder, **options)


def written(folder):
    return {file: file.stat().st_mtime_ns for file in folder.rglob("*") if file.suffix in (".pt", ".parquet")}


def test_the_demo_shows_the_papers_finding(demo):
    grid = demo.grid()
    assert grid.loc["bilstm-baseline", "original"] > 0.7
    assert grid.loc["bilstm-baseline", "lower"] < grid.loc["bilstm-augment", "lower"] - 0.1
    assert grid.loc["bilstm-caseless"].nunique() == grid.loc["bilstm-truecase"].nunique() == 1
    assert 0.6 < demo.truecaser().f1[0] < 1


def test_known_is_the_same_for_every_cell_and_seen_is_not(demo):
    assert demo.breakdown().query("slice == 'unknown'").total.nunique() == 1
    unseen = demo.where(variant="upper").breakdown("seen").query("slice == 'unseen'").set_index("strategy").total
    assert unseen["baseline"] > 2 * unseen["augment"]


def test_a_seed_repeats_and_a_second_call_adds_only_what_is_new(tmp_path):
    train(tmp_path / "a")
    before = written(tmp_path / "a")
    grown, fresh = train(tmp_path / "a", seeds=2), train(tmp_path / "b", seeds=[1])
    assert before.items() < written(tmp_path / "a").items()
    assert grown.where(seed=1).tokens().equals(fresh.tokens())
    assert not grown.where(seed=0).tokens().confidence.equals(fresh.tokens().confidence)


def test_an_interrupted_model_is_not_finished_and_the_run_resumes(tmp_path, monkeypatch):
    from nerlab.taggers import lattice

    def interrupt(*_):
        raise KeyboardInterrupt

    train(tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(lattice, "loss_and_gradients", interrupt)
        train(tmp_path, strategies=["baseline", "caseless"])
    assert json.loads((tmp_path / "run.json").read_text())["models"] == ["bilstm-baseline/seed-0"]
    assert train(tmp_path, strategies=["baseline", "caseless"]).systems == ["bilstm-baseline", "bilstm-caseless"]


def test_other_data_settings_or_files_are_refused(tmp_path):
    train(tmp_path / "run")
    before = written(tmp_path)
    with pytest.raises(NerlabError, match="not the data"):
        train(tmp_path / "run", small_corpus(149))
    with pytest.raises(NerlabError, match="epochs 2, not 3"):
        train(tmp_path / "run", models=nerlab.Model(vectors="none", epochs=3))
    write(tmp_path / "thesis.tex", "mine")
    with pytest.raises(NerlabError, match="is no run"):
        train(tmp_path)
    assert written(tmp_path) == before


def test_dev_is_cut_from_train_by_document_and_nothing_is_fitted_on_test(tmp_path, capsys):
    corpus = small_corpus()
    runs = [
        train(tmp_path / str(n), nerlab.load_corpus(train=corpus.train, test=test))
        for n, test in enumerate((corpus.test, corpus.dev))
    ]
    said = capsys.readouterr().out
    assert "documents of the" in said and "held out as dev" in said and "EPOCH" not in said.upper()
    assert runs[0].where(test_set="dev").tokens().equals(runs[1].where(test_set="dev").tokens())


def test_truecase_both_is_case_blind_on_every_variant(tmp_path):
    linear = nerlab.Model("linear", vectors="none", steps=15)
    run = train(tmp_path, models=linear, strategies="truecase-both", variants=["original", "title"])
    original, title = (run.where(variant=variant).tokens() for variant in ("original", "title"))
    assert title.shown.tolist() == [word.capitalize() for word in title.word]
    assert title.given.tolist() == original.given.tolist() != original.word.tolist()
    assert run.grid().iloc[0].nunique() == 1 and run.scores().correct_spans[0] > 0
