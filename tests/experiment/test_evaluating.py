import numpy as np
import pytest
from builders import SAMPLE, small_corpus

import nerlab
from nerlab import NerlabError


def test_a_function_runs_on_every_variant(tmp_path, capsys):
    def capitals(words):
        return ["B-PER" if word.istitle() else "O" for word in words]

    run = nerlab.evaluate(capitals, [[("Ada", "B-PER"), ("left", "O"), ("here", "B-LOC")]], tmp_path)
    assert run.grid().loc["capitals"].to_dict() == {"original": 2 / 3, "lower": 0, "upper": 0}
    assert "LOC: in test but not in capitals" in capsys.readouterr().out


def test_a_function_that_drops_words_is_refused(tmp_path):
    with pytest.raises(NerlabError, match="one string for each word"):
        nerlab.evaluate(lambda words: ["O"], SAMPLE, tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_stock_flair_tagger_keeps_its_own_tags(demo, tmp_path):
    from flair.models import SequenceTagger

    import nerlab.taggers.flair

    model = SequenceTagger.load(demo.path / "models" / "bilstm-baseline" / "seed-0" / "model.pt")
    ours, theirs = nerlab.evaluate(model, SAMPLE, tmp_path).tokens(), demo.where(strategy="baseline").tokens()
    assert type(model) is SequenceTagger
    assert ours.predicted.tolist() == theirs.predicted.tolist()
    assert np.allclose(ours.confidence, theirs.confidence, atol=1e-3)


def test_a_hugging_face_model_gives_its_first_subwords_probabilities(encoder, tmp_path):
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    words = ["Qzx", "left", "the", "city"]
    inputs = AutoTokenizer.from_pretrained(encoder)(words, is_split_into_words=True, return_tensors="pt")
    shares = AutoModelForTokenClassification.from_pretrained(encoder)(**inputs).logits[0].softmax(-1).detach().numpy()
    run = nerlab.evaluate(encoder, [[(word, "B-PER") for word in words]], tmp_path, variants="original")
    first = [inputs.word_ids().index(word) for word in range(len(words))]
    assert np.allclose(run.probabilities().filter(like="p("), shares[first], atol=1e-3)


def test_a_sentence_longer_than_the_model_is_not_truncated(encoder, tmp_path):
    words = small_corpus().test.text.words.tolist()[:300]
    run = nerlab.evaluate(encoder, [[(word, "B-PER") for word in words]], tmp_path, variants="original")
    assert np.allclose(run.probabilities().filter(like="p(").sum(axis=1), np.ones(300), atol=0.01)
