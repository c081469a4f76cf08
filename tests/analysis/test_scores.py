import math

import pytest
from builders import rows, run_of
from hypothesis import given
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities
from seqscore.encoding import get_encoding
from seqscore.model import Mention, Span
from seqscore.scoring import score_label_sequences

import nerlab

COUNTS = ("gold_spans", "predicted_spans", "correct_spans")
TYPES = ["PER", "LOC", "creative-work"]


@st.composite
def mentions(draw, length):
    cuts = sorted({0, length, *draw(st.lists(st.integers(0, length)))})
    kinds = (draw(st.sampled_from([None, *TYPES])) for _ in cuts)
    return [Mention(Span(start, end), kind) for start, end, kind in zip(cuts, cuts[1:], kinds, strict=False) if kind]


@pytest.mark.parametrize("scheme", ["IO", "IOB", "BIO", "BIOES", "BILOU", "BMES"])
@given(data=st.data(), lengths=st.lists(st.integers(1, 8), min_size=1, max_size=5))
def test_equals_seqscore_in_every_scheme(scheme, data, lengths):
    encode = get_encoding(scheme).encode_mentions
    gold, predicted = ([list(encode(data.draw(mentions(n)), n)) for n in lengths] for _ in range(2))
    theirs, _ = score_label_sequences(predicted, gold, scheme, repair=None)
    ours = nerlab.score(gold, predicted)
    assert [ours[name] for name in COUNTS] == [theirs.total_ref, theirs.total_pos, theirs.true_pos]
    assert ours["f1"] == pytest.approx(theirs.f1) or not theirs.total_ref + theirs.total_pos


@given(data=st.data(), prefixes=st.sampled_from(["I", "BI", "IE", "BIES"]))
def test_equals_seqeval_on_any_sequence_even_ill_formed(data, prefixes):
    tag = st.sampled_from(["O", *(f"{prefix}-{kind}" for prefix in prefixes for kind in TYPES)])
    pairs = data.draw(st.lists(st.lists(st.tuples(tag, tag), min_size=1, max_size=8), min_size=1, max_size=5))
    gold, predicted = ([[pair[side] for pair in sentence] for sentence in pairs] for side in (0, 1))
    expected, found = set(get_entities(gold)), set(get_entities(predicted))
    ours = nerlab.score(gold, predicted)
    assert [ours[name] for name in COUNTS] == [len(expected), len(found), len(expected & found)]


def test_nothing_to_divide_by_is_nan_but_nothing_found_is_zero():
    missed = nerlab.score([["B-X"]], [["O"]])
    assert math.isnan(missed["precision"]) and missed["f1"] == 0
    assert math.isnan(nerlab.score([["O"]], [["O"]])["f1"])


@pytest.mark.parametrize("predicted", [["O", "O"], [["O"]], [["O", "O"], []], [[0, 1]], [["O", None]], [["O", "NN"]]])
def test_lists_that_are_not_the_golds_tags_are_refused(predicted):
    with pytest.raises(nerlab.NerlabError):
        nerlab.score([["O", "O"]], predicted)


def test_by_type(tmp_path):
    run = run_of(tmp_path, "Ada/B-PER/B-PER met Bo/B-PER/B-LOC in Oslo/B-LOC/B-LOC")
    assert rows(run.scores(by="type"), "slice", *COUNTS) == [("LOC", 1, 2, 1), ("PER", 2, 1, 1)]


def test_a_token_task_has_accuracy_alone(tmp_path):
    scores = run_of(tmp_path, "the/DT/DT old/NN/JJ man/VB/NN boats/NN/NN").scores()
    assert scores.accuracy[0] == 0.5 and "f1" not in scores


def test_the_mean_over_seeds(tmp_path):
    run_of(tmp_path, "Ada/B-PER/B-PER Bo/B-PER/B-PER")
    means = run_of(tmp_path, "Ada/B-PER/B-PER Bo/B-PER/B-LOC", seed=1).means()
    assert rows(means, "score", "seeds") == [(0.75, 2)]
    assert means.seed_sd[0] == pytest.approx(math.sqrt(0.125))
