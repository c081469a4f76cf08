from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from builders import CORPORA, SAMPLE, needs_corpora, rows, run_of, write

import nerlab
from nerlab import NerlabError
from nerlab.analysis.cell import GoldSet
from nerlab.analysis.gold.drift import drift
from nerlab.analysis.gold.pool import Pool
from nerlab.corpus.coded import Coded


def test_the_same_words_with_two_labels_are_ranked_by_how_much_they_share(tmp_path):
    train = ["we flew to Jordan/B-LOC on Monday"] * 2 + ["ask Bill/B-PER now", "the Bill/B-PER passed"]
    test = ["they flew to Jordan/B-PER on Monday", "ask Bill now", "a Bill passed", "Jordan/B-PER left"]
    run = run_of(tmp_path, *test, train=train)
    table = run.inconsistencies()
    assert rows(table, "text", "shared_words") == [("Jordan", 4), ("Bill", 2)]
    assert rows(table.head(1), "gold", "count", "split", "other_gold", "other_count", "other_split") == [
        ("PER", 1, "test", "LOC", 2, "train")
    ]
    assert (table.example[0], table.other_example[0]) == (
        "they flew to [Jordan] on Monday",
        "we flew to [Jordan] on Monday",
    )
    assert run.where(word="bill").inconsistencies().text.tolist() == ["Bill"]
    with pytest.raises(NerlabError, match="cannot filter"):
        run.where(errors=True).inconsistencies()


def test_bounds_are_inconsistent_only_where_the_longer_span_has_the_same_words(tmp_path):
    sentences = ["at the Oval/B-LOC today", "at the/B-LOC Oval/I-LOC today"]
    sentences += ["in Paris/B-LOC of old", "in Paris/B-ORG of/I-ORG Texas/I-ORG"]
    table = run_of(tmp_path, *sentences).inconsistencies()
    assert [{*row} for row in rows(table, "text", "gold", "other_gold")] == [{"Oval", "LOC", "overlaps LOC"}]


def test_consistent_gold_gives_empty_tables(tmp_path):
    run = run_of(tmp_path, "Ada/B-PER left")
    assert run.inconsistencies().empty and run.drift().empty and run.occurrences("nothing").empty


def dealt(split, seed, annotators=3):
    who = np.random.default_rng(seed).integers(annotators, size=split.text.documents[-1] + 1)
    return replace(
        split, annotators=Coded(who[split.text.documents][split.text.sentence_of], [*"abcdefgh"[:annotators]])
    )


def drift_of(split, by=None):
    columns = drift(Pool.of({"train": split}, GoldSet(split, "en")), by)
    return pd.DataFrame({name: column.tolist() for name, column in columns.items()})


def planted(split, word, label, where, share):
    chosen = split.text.words.is_value(word) & where & (np.random.default_rng(0).random(len(where)) < share)
    return replace(split, tags=split.tags.where(~chosen, label))


@pytest.fixture(scope="module")
def sample():
    return nerlab.load_corpus(SAMPLE, tag_column=2).train


def test_drift_finds_a_planted_bias_of_an_annotator(sample):
    split = dealt(sample, 0)
    table = drift_of(planted(split, "to", "RP", split.annotators.is_value("b"), 0.3))
    assert rows(table[table.significant], "word", "by", "group", "gold") == [("to", "annotator", "b", "RP")]
    assert 0.2 < table.share[0] < 0.4 and table.share_elsewhere[0] == 0 and table.effect[0] > 0.2


def test_with_no_annotators_it_finds_a_change_along_the_corpus(sample):
    late = np.arange(len(sample.tags)) > 0.8 * len(sample.tags)
    table = drift_of(planted(sample, "in", "RB", late, 0.5))
    assert ("in", "position", "80–100%", "RB") in rows(table[table.significant], "word", "by", "group", "gold")


def test_labels_that_cluster_in_documents_are_no_discoveries(sample):
    # A test that took tokens as independent would find these words in nearly every deal.
    split, random = sample, np.random.default_rng(1)
    for word in ("the", "a", "in", "of", ",", "."):
        odd = random.random(split.text.documents[-1] + 1) < 0.4
        split = planted(split, word, "X", odd[split.text.documents][split.text.sentence_of], 1)
    tables = [drift_of(dealt(split, seed)) for seed in range(60)]
    assert sum(table.significant.any() for table in tables) <= 6
    assert 0.02 < (pd.concat(tables).p <= 0.05).mean() < 0.08


@needs_corpora
def test_annotators_dealt_at_random_to_real_documents_stay_within_the_false_discovery_rate():
    split = nerlab.load_corpus(CORPORA / "ud-en-ewt/en_ewt-ud-dev.conllu", tag_column="xpos").test
    # With no true effect, the rate is the share of deals that have any discovery: 5%, or 2 in 40.
    assert sum(drift_of(dealt(split, seed, 4)).significant.any() for seed in range(40)) <= 4
    biased = dealt(split, 0, 4)
    table = drift_of(planted(biased, "about", "RB", biased.annotators.is_value("c"), 1))
    assert ("about", "c") in rows(table[table.significant], "word", "group")


DOCUMENTS = "".join(f"# newdoc id = {name}\nup RP RP\nit PRP PRP\n\n" for name in ("d1", "d2", "d3"))


@pytest.mark.parametrize("table", ["document,annotator\nd1,ann\nd3,NA\n", "\ufeffWorker\tDoc ID\r\nann\td1\r\nNA \td3"])
def test_a_table_of_annotators_can_come_later_and_colours_the_plot(tmp_path, table):
    file = write(tmp_path / "mine.conll", DOCUMENTS)
    nerlab.collect(file, tmp_path / "run")
    run = nerlab.collect(file, tmp_path / "run", annotators=write(tmp_path / "who.csv", table))
    assert rows(run.occurrences("UP"), "annotator", "gold") == [("ann", "RP"), ("", "RP"), ("NA", "RP")]
    assert b">ann<" in nerlab.export(nerlab.chart(run.occurrences("up")), tmp_path / "plot.svg").read_bytes()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("document,annotator\nd9,ann", "names no document"),
        ("d1,ann\nd2,bo", "header names"),
        ("document,annotator\nd1,ann\nd1,bo", "two annotators"),
        ("document,annotator\nd1,ann,bo", "line 2"),
        ("", "header names"),
    ],
)
def test_a_bad_table_of_annotators_is_refused(tmp_path, table, cause):
    with pytest.raises(NerlabError, match=cause):
        nerlab.load_corpus(
            write(tmp_path / "a.conll", DOCUMENTS), tag_column=2, annotators=write(tmp_path / "t", table)
        )


def test_numbered_documents_need_their_split():
    with pytest.raises(NerlabError, match="add a column split"):
        nerlab.load_corpus(SAMPLE, annotators={0: "ann"})
    corpus = nerlab.load_corpus(SAMPLE, annotators=pd.DataFrame({"split": ["dev"], "document": 0, "annotator": "ann"}))
    assert corpus.dev.annotators[0] == "ann" and corpus.train.annotators is None
