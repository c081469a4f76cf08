"""Outcomes, confusions, breakdowns, the budget and the filters, with worked answers."""

import pytest
from builders import rows, run_of

import nerlab
from nerlab import NerlabError
from nerlab.analysis.slices import SLICINGS

OUTCOMES = {
    "correct": "a/B-X/B-X",
    "wrong type": "a/B-X/B-Y",
    "too long": "a/B-X/B-X b/O/I-X",
    "too long, wrong type": "a/O/B-Y b/B-X/I-Y",
    "too short": "a/B-X/B-X b/I-X/O",
    "too short, wrong type": "a/B-X/O b/I-X/B-Y",
    "shifted": "a/B-X/O b/I-X/B-X c/O/I-X",
    "shifted, wrong type": "a/O/B-Y b/B-X/I-Y c/I-X/O",
    "split": "a/B-X/B-X b/I-X/B-X",
    "merged": "a/B-X/B-X b/O/I-X c/B-X/I-X",
    "missed": "a/B-X/O",
    "spurious": "a/O/B-X",
}


@pytest.fixture
def run(tmp_path):
    return run_of(
        tmp_path,
        "Turkey/B-LOC/O beat New/B-LOC/B-LOC York/I-LOC/O",
        "turkey/O/B-LOC beat Turkey/B-LOC/O",
        "STRASSE/B-LOC/B-LOC Turkey/B-LOC/B-LOC (",
        train=["Turkey/B-LOC beat straße", "Turkey/B-ORG and Turkey/B-LOC ate turkey", "New/B-LOC York/I-LOC"],
    )


def test_each_error_has_one_outcome(tmp_path):
    assert run_of(tmp_path, *OUTCOMES.values()).entities().outcome.tolist() == list(OUTCOMES)


def test_confusions_keep_their_denominators_under_a_filter(run):
    table = run.where(word="TURKEY").confusions()
    assert rows(table, "word", "gold", "predicted", "count", "share", "rate") == [
        ("Turkey", "B-LOC", "O", 2, 2 / 4, 2 / 3),
        ("turkey", "O", "B-LOC", 1, 1 / 4, 1),
    ]


def test_the_entity_matrix_has_margins(run):
    assert sorted(rows(run.matrix(on="entities"), "gold", "predicted", "count", "errors")) == [
        ("(spurious)", "LOC", 1, 1),
        ("LOC", "(missed)", 2, 2),
        ("LOC", "LOC", 3, 1),
    ]


def test_ratnaparkhis_breakdown(run):
    assert rows(run.breakdown(), "slice", "total", "mistakes") == [
        ("sentences", 3, 2),
        ("tokens", 10, 4),
        ("known", 8, 4),
        ("other casing", 1, 0),
        ("unknown", 1, 0),
        ("other casing + unknown", 2, 0),
    ]
    assert rows(run.breakdown(on="entity tokens"), "slice", "total", "mistakes")[1] == ("entity tokens", 6, 3)


def test_a_breakdown_says_when_there_is_no_training_file(tmp_path):
    assert "no training file" in run_of(tmp_path, "a/B-X/O b").breakdown()["slice"].iloc[-1]


def test_a_users_own_slice(run):
    table = run.breakdown(lambda tokens: tokens.word.str.len() > 4)
    assert rows(table, "slice", "total", "mistakes") == [("False", 5, 1), ("True", 5, 3)]


@pytest.mark.parametrize("by", sorted(SLICINGS.keys() - {"annotator"}))
def test_filtering_by_a_slice_gives_that_slices_counts(demo, by):
    view = demo.where(strategy="truecase", variant="upper")
    for name, total, mistakes in rows(view.breakdown(by, on="tokens"), "slice", "total", "mistakes")[
        2 * (by == "known") :
    ][:3]:
        tokens = view.where(**{by: name}, match_case=True).tokens()
        assert (len(tokens), (~tokens.correct).sum()) == (total, mistakes)


def test_the_budget_equals_rescoring(demo):
    view = demo.where(strategy="baseline", variant="lower")
    tokens, budget = view.tokens().astype({"gold": str, "predicted": str}), view.budget()

    def f1_with_fixed(outcomes):
        fixed = tokens.copy()
        for sentence, start, end in rows(view.where(outcome=outcomes).entities(), "sentence", "start", "end"):
            fixed.loc[(fixed.sentence == sentence) & fixed.position.between(start, end - 1), "predicted"] = fixed.gold
        return nerlab.score(*(fixed.groupby("sentence")[side].agg(list).tolist() for side in ("gold", "predicted")))[
            "f1"
        ]

    assert budget.score_if_fixed.tolist() == pytest.approx([f1_with_fixed(name) for name in budget["slice"]])
    assert budget.cumulative[1] == pytest.approx(f1_with_fixed(budget["slice"][:2].tolist()))
    assert budget.cumulative.iloc[-1] == 1


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ({"word": "straße"}, ["STRASSE"]),
        ({"word": "turkey", "match_case": True}, ["turkey"]),
        ({"word": "(", "match": "contains"}, ["("]),
        ({"word": "^y.rk$", "match": "regex"}, ["York"]),
        ({"word": "new york"}, ["New", "York"]),
        ({"word": "ew yo", "match": "contains"}, ["New", "York"]),
        ({"word": "york turkey"}, []),
        ({"word": [], "match": "contains"}, []),
        ({"gold": "LOC", "errors": True, "sentence": 0}, ["Turkey", "York"]),
        ({"mention": "new york"}, ["New", "York"]),
    ],
)
def test_filters(run, conditions, words):
    assert run.where(**conditions).tokens().word.tolist() == words


def test_a_token_selects_its_whole_span(run):
    assert rows(run.where(word="york").entities(), "text", "outcome") == [("New York", "too short")]


@pytest.mark.parametrize(
    "conditions", [{"wrod": "a"}, {"system": "other"}, {"word": "(", "match": "regex"}, {"known": "no"}]
)
def test_a_mistyped_filter_is_refused(run, conditions):
    with pytest.raises(NerlabError):
        run.where(**conditions).tokens()


@pytest.mark.parametrize(
    "conditions", [{"gold": "loc"}, {"predicted": ["LOC", "PLACE"]}, {"gold": "S-LOC"}, {"gold_entity": "B-LOC"}]
)
def test_a_label_that_the_run_lacks_is_refused_with_those_it_has(run, conditions):
    with pytest.raises(NerlabError, match=r"no label .*; choose from LOC, "):
        run.where(**conditions)


def test_evidence(run):
    counts = [("Turkey", "LOC", 2), ("Turkey", "ORG", 1), ("turkey", "O", 1)]
    assert rows(run.evidence("TURKEY"), "form", "gold", "count") == counts
    assert rows(run.evidence("new york", sentences=True), "sentence", "gold", "context") == [(2, "LOC", "New York")]


@pytest.mark.parametrize(
    "table", ["scores", "means", "tokens", "entities", "confusions", "matrix", "breakdown", "budget"]
)
def test_an_empty_selection_keeps_a_tables_columns(run, table):
    assert list(getattr(run.where(word="absent"), table)()) == list(getattr(run, table)())
