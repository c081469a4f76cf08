import numpy as np
import pytest
from builders import rows, run_of

from nerlab import NerlabError
from nerlab.analysis.breakdown import breakdown
from nerlab.analysis.cell import Cell, GoldSet, Key
from nerlab.analysis.compare import compare
from nerlab.analysis.statistics import holm
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Split, Text


@pytest.fixture
def two(tmp_path):
    run_of(tmp_path, "a/B-X/B-X b/B-X/B-X c/B-X/O d/B-X/O e/O/B-X f", system="new")
    return run_of(tmp_path, "a/B-X/O b/B-X/B-Y c/B-X/B-X d/B-X/O e f/O/B-X", system="old")


def test_changes(two):
    assert rows(two.changes("new", "old"), "text", "change") == [
        ("a", "fixed"),
        ("b", "fixed"),
        ("c", "broken"),
        ("d", "shared"),
        ("e", "spurious added"),
        ("f", "spurious removed"),
    ]


def test_a_filter_by_type_gives_each_system_its_own_spurious_spans(two):
    forward, back = (two.where(type="X").compare(*sides).iloc[0] for sides in (("new", "old"), ("old", "new")))
    assert (forward.score, forward.against_score) == (back.against_score, back.score) == (4 / 7, 2 / 7)


def test_a_filter_on_one_systems_errors_is_refused(two):
    with pytest.raises(NerlabError, match="bias"):
        two.where(errors=True).compare("new", "old")


def test_identical_systems_have_p_of_one(demo):
    table = demo.where(strategy="caseless").compare("lower", "upper")
    assert len(table) > 10 and set(table.p) == set(table.p_holm) == {1} and set(table.difference) == {0}
    assert table.resampled[0] == "44 documents"


def test_holm():
    assert holm(np.array([0.04, 0.01, np.nan, 0.03])) == pytest.approx([0.06, 0.03, np.nan, 0.06], nan_ok=True)


def test_intervals_cover_the_truth_when_errors_cluster_in_documents():
    documents, size, trials, random = 60, 40, 300, np.random.default_rng(0)
    text = Text(Coded(np.zeros(documents * size, int), ["w"]), np.arange(documents + 1) * size, np.arange(documents))
    gold = GoldSet(Split(text, Coded(text.words.codes, ["right"]), "token", "simulated"), "en")
    differences = fractions = 0
    for _ in range(trials):
        # Error rates differ by document, with means of 20% and 30%.
        wrong = [random.random(documents * size) < random.beta(a, 10 - a, documents).repeat(size) for a in (2, 3)]
        a, b = (Cell(Key("s", "m", "s", 0, "test", "original"), gold, Coded(w * 1, ["right", "wrong"])) for w in wrong)
        compared, sliced = compare([a], [b], lambda cell: None, []), breakdown(a, None, "shape", "tokens")
        differences += compared["low"][0] <= 0.1 <= compared["high"][0]
        fractions += sliced["low"][0] <= 0.8 <= sliced["high"][0]
    assert 0.92 <= differences / trials <= 0.98
    assert 0.92 <= fractions / trials <= 0.98


def test_the_recommendation_pools_counts_and_finds_where_the_winner_changes(tmp_path):
    run_of(tmp_path, "Ada/B-X/B-X Bo/B-X/B-X went", system="cased")
    run_of(tmp_path, "ada/B-X/O bo/B-X/O went", system="cased")
    run_of(tmp_path, "Ada/B-X/B-X Bo/B-X/O went", system="blind")
    run = run_of(tmp_path, "ada/B-X/B-X bo/B-X/O went", system="blind")
    table = run.recommendation({"original": 3, "lower": 1})
    # Of 8 gold spans, cased finds 6; the mean of its F1s would be 0.75.
    assert table.expected.tolist() == pytest.approx([12 / 14, 2 / 3])
    assert rows(table, "best", "best_from", "best_to") == [(True, 0, 0.5), (False, 0.5, 1)]
