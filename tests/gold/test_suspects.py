from dataclasses import replace

import numpy as np
import pytest
from builders import SAMPLE, rows, run_of

import nerlab
from nerlab import NerlabError
from nerlab.corpus import spans

FILLER = ["Ada/B-PER/B-PER left"] * 5


def test_a_wrong_type_an_omission_wrong_bounds_and_a_needless_span(tmp_path):
    sentences = ["to Rome/B-PER/B-LOC", "ask Kim/O/B-PER", "New/O/B-LOC York/B-LOC/I-LOC", "a cat/B-ORG/O", *FILLER]
    table = run_of(tmp_path, *sentences).suspects()
    assert list(table)[:9] == ["test_set", "sentence", "start", "end", "text", "gold", "suggested", "score", "reason"]
    assert sorted(rows(table, "sentence", "start", "end", "text", "gold", "suggested")) == [
        (0, 1, 2, "Rome", "PER", "LOC"),
        (1, 1, 2, "Kim", "O", "PER"),
        (2, 0, 2, "New York", "overlaps LOC", "LOC"),
        (3, 1, 2, "cat", "ORG", "O"),
    ]


def test_other_uses_of_the_text_rank_what_one_file_cannot_and_are_the_reason(tmp_path):
    train = ["Rome/B-LOC fell"] * 3 + ["Bill/B-PER sang"] * 3
    run = run_of(tmp_path, "Bill/B-PER/B-ORG", "Zed/B-PER/B-LOC left", "Rome/B-PER/B-LOC", *FILLER, train=train)
    assert run.suspects().text.tolist() == ["Rome", "Zed", "Bill"]
    assert (
        run.suspects().reason[0] == "The system says LOC. Elsewhere, the gold labels this text as LOC 3× in training."
    )
    assert run.where(word="zed").suspects().score.tolist() == [run.suspects().score[1]]


def test_an_omission_that_every_system_shares_is_found_from_its_document(tmp_path):
    document = "-DOCSTART- O O\n\nKim B-PER B-PER\nsang O O\n\nKim B-PER B-PER\nleft O O\n\nask O O\nKim {0} {0}\n\n"
    (file := tmp_path / "a.conll").write_text(document.format("B-PER") * 11 + document.format("O"))
    table = nerlab.collect(file, tmp_path / "run").suspects()
    assert rows(table, "sentence", "suggested") == [(35, "PER")] and "2× in this document" in table.reason[0]


def test_more_and_better_systems_count_for_more(tmp_path):
    run_of(tmp_path, "Aa/O/B-PER .", "Bb/O/B-PER .", "Cc .", *FILLER, system="good")
    run = run_of(tmp_path, "Aa/O/B-PER .", "Bb .", "Cc/O/B-PER .", *["Ada/B-PER/O left"] * 5, system="poor")
    assert run.where(word=["aa", "bb", "cc"]).suspects().text.tolist() == ["Aa", "Bb", "Cc"]


def test_no_suspects_where_all_agree(tmp_path):
    run = run_of(tmp_path, *FILLER)
    assert run.suspects().empty and "No suspects" in nerlab.Workbench(run, tab="review")._screen["html"]
    with pytest.raises(NerlabError, match="cross-validate"):
        run.where(test_set="train")


@pytest.mark.parametrize("column", [2, 3], ids=["token", "span"])
def test_labels_that_were_changed_in_training_come_first_under_cross_validation(tmp_path, column):
    corpus = nerlab.load_corpus(SAMPLE, tag_column=column)
    train, random = corpus.train, np.random.default_rng(0)
    tags, wrong = train.tags, ("B-MISC" if column == 3 else "UH")
    alone = spans.decode(tags, train.text.offsets) if column == 3 else None
    places = alone.start[alone.lengths == 1] if alone else np.arange(len(tags))
    changed = random.choice(places[~tags.take(places).is_value(wrong)], 100, replace=False)
    noisy = replace(train, tags=tags.where(~np.isin(np.arange(len(tags)), changed), wrong))
    options = {"models": nerlab.Model("maxent", steps=30), "strategies": "baseline", "variants": "original", "jobs": 1}
    run = nerlab.train(nerlab.load_corpus(corpus, train=noisy), tmp_path, cross_validate=True, **options)
    top = run.where(test_set="train").suspects().head(100)
    # By chance it would be one in ten at most.
    assert np.isin(train.text.offsets[top.sentence] + top.start, changed).mean() > 0.2
