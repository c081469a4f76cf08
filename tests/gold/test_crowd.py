from contextlib import suppress

import pytest
from builders import CORPORA, needs_corpora, rows, write
from hypothesis import given, settings
from hypothesis import strategies as st

import nerlab
from nerlab import NerlabError

ANSWERS = """\
Ada B-PER B-PER B-LOC
left O O O

Rome B-LOC ? B-LOC
fell O ? O

Ada ? B-LOC B-PER
sang ? O O
"""
GOLD = "Ada B-PER\nleft O\n\nRome B-LOC\nfell O\n\nAda B-PER\nsang O\n"


@pytest.fixture
def run(tmp_path):
    return nerlab.collect(write(tmp_path / "a.txt", ANSWERS), tmp_path / "run", gold=write(tmp_path / "g.txt", GOLD))


def test_what_an_annotator_left_out_is_in_no_denominator(run):
    assert rows(run.scores(), "sentences", "tokens", "gold_spans", "correct_spans") == [
        (2, 4, 2, 2),
        (2, 4, 2, 1),
        (3, 6, 3, 2),
    ]
    second = run.where(system="annotator-2")
    assert second.tokens().word.tolist() == ["Ada", "left", "Ada", "sang"] and len(second.entities()) == 2
    assert rows(second.confusions("pair"), "gold", "predicted", "share", "rate") == [("B-PER", "B-LOC", 1, 0.5)]
    assert rows(second.budget(), "gain", "score_if_fixed") == [(0.5, 1)]
    assert second.breakdown().total.tolist()[:2] == [2, 4] and second.matrix()["count"].sum() == 4


def test_two_annotators_are_compared_where_both_gave_tags(run):
    assert rows(run.compare("annotator-1", "annotator-2", by=[]), "total", "difference") == [(1, 0)]
    assert run.changes("annotator-1", "annotator-2").empty


def test_agreement_by_a_worked_example(run):
    # Of the five pairs that share a sentence, two agree.
    assert rows(run.annotators(), "system", "agreement") == [
        ("annotator-1", 2 / 3),
        ("annotator-3", 1 / 4),
        ("annotator-2", 1 / 3),
    ]
    # 14 tags: 7 O, 3 B-PER and 4 B-LOC. Each Ada adds 2 to the observed disagreement.
    alpha = 1 - 4 / ((14**2 - 7**2 - 3**2 - 4**2) / 13)
    assert rows(run.agreement(), "annotators", "tokens", "agreement", "alpha") == [(3, 6, 0.4, pytest.approx(alpha))]


def test_with_no_gold_the_majority_stands_in_and_a_header_names_them(tmp_path):
    table = "word\tkim\tlee\tmo\nup\tRP\tRP\tIN\nit\tPRP\t\tPRP\n"
    run = nerlab.collect(write(tmp_path / "a.tsv", table), tmp_path / "run", crowd=True)
    assert rows(run.scores(), "system", "tokens", "accuracy") == [("kim", 2, 1), ("lee", 1, 1), ("mo", 2, 0.5)]
    with pytest.raises(NerlabError, match="line 3: nobody tagged"):
        nerlab.collect(write(tmp_path / "b.txt", "a X X\nb X ?\nc ? ?\n"), tmp_path / "other")


def test_a_span_that_is_partly_labelled_is_not_judged(tmp_path):
    answers = write(tmp_path / "a.txt", "New B-LOC ?\nYork ? B-LOC\nand O O\nRome O B-LOC\n")
    run = nerlab.collect(
        answers, tmp_path / "run", gold=[[("New", "B-LOC"), ("York", "I-LOC"), ("and", "O"), ("Rome", "B-LOC")]]
    )
    assert rows(run.scores(), "tokens", "gold_spans", "predicted_spans") == [(2, 1, 0), (2, 1, 1)]


def test_the_workbench_and_the_report_show_annotators(run, tmp_path):
    assert "alpha" in nerlab.Workbench(run)._screen["html"]
    assert all(
        'role="alert"' not in nerlab.Workbench(run, tab=tab)._screen["html"] for tab in ("errors", "compare", "review")
    )
    assert "annotator-3" in nerlab.report(run, tmp_path / "report.html").read_text()


@needs_corpora
def test_the_ten_weak_workers_of_the_published_crowd_come_last(tmp_path):
    from seqeval.metrics import f1_score

    answers, expert = (CORPORA / "crowd-annotators" / name for name in ("answers.txt", "ground_truth.txt"))
    workers, gold = (
        [list(zip(*map(str.split, s.splitlines()), strict=True)) for s in f.read_text().strip().split("\n\n")]
        for f in (answers, expert)
    )
    weak = set()
    for number in range(1, 48):
        pairs = [(list(g[1]), list(w[number])) for g, w in zip(gold, workers, strict=True) if "?" not in w[number]]
        if f1_score(*map(list, zip(*pairs, strict=True))) < 0.4:
            weak.add(f"annotator-{number:02}")
    assert len(weak) == 10 and set(nerlab.collect(answers, tmp_path, gold=expert).annotators().system[-10:]) == weak


def test_columns_in_any_order_and_one_of_remarks(tmp_path):
    table = "kim,sentence_id,word,remarks,lee\nRP,1,up,hard,IN\nPRP,1,it,,PRP\n"
    assert nerlab.collect(write(tmp_path / "a.csv", table), tmp_path / "run", crowd=True).systems == ["kim", "lee"]


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 6), st.text('?,\t\n "_-BO#', max_size=3)), max_size=4))
@settings(max_examples=60)
def test_a_damaged_file_of_annotators_gives_a_result_or_a_refusal(tmp_path_factory, edits):
    folder, texts = tmp_path_factory.mktemp("fuzz"), [ANSWERS, "document,annotator\nd1,kim\nd2,lee\n"]
    for at, length, text in edits:
        texts = [old[: at % (len(old) + 1)] + text + old[at % (len(old) + 1) + length :] for old in texts]
    with suppress(NerlabError):
        run = nerlab.collect(write(folder / "a.txt", texts[0]), folder / "run", crowd=True)
        assert len(run.annotators()) == len(run.systems) > 1
    with suppress(NerlabError):
        gold = write(folder / "g.conll", "# newdoc id = d1\nup RP\nit PRP\n")
        assert len(nerlab.load_corpus(gold, annotators=write(folder / "t.csv", texts[1])).test.annotators) == 2
