import numpy as np
import pytest
from builders import rows, small_corpus

import nerlab
from nerlab.corpus.model import Text

FAST = {
    "linear": {"steps": 20},
    "contextual": {"epochs": 4, "hidden_size": 16, "batch_tokens": 100, "learning_rate": 0.02},
    "transformer": {"epochs": 8, "batch_tokens": 60, "learning_rate": 0.005, "window": 28},
}


def model(family, encoder, **settings):
    return nerlab.Model(family, **{"vectors" if family == "linear" else "encoder": encoder}, **FAST[family] | settings)


@pytest.mark.parametrize("family", FAST)
def test_learns_spans_with_probabilities_and_reloads(family, encoder, tmp_path):
    options = {"models": model(family, encoder), "strategies": "mixed"}
    corpus = small_corpus()
    run = nerlab.train(corpus, tmp_path, variants="original", **options)
    assert run.scores().f1[0] > 0.1 and np.allclose(run.probabilities().filter(like="p(").sum(axis=1), 1, atol=0.01)
    if family != "linear":
        assert not any(cell["repaired"] for cell in run.contents.store.manifest["cells"])
    again = nerlab.load_corpus(corpus, test={"test": corpus.test, "again": corpus.test})
    reloaded = nerlab.train(again, tmp_path, variants="original", **options).where(test_set="again")
    assert reloaded.tokens().predicted.tolist() == run.tokens().predicted.tolist()


@pytest.mark.parametrize("family", FAST)
def test_learns_a_token_task_from_case_alone(family, encoder, tmp_path):
    sentences = [[("Bill", "NAME"), ("bill", "NOUN")], [("bill", "NOUN"), ("Bill", "NAME")]] * 150
    corpus = nerlab.load_corpus(train=sentences, dev=sentences[:2], test=sentences[:2])
    run = nerlab.train(corpus, tmp_path, models=model(family, encoder), strategies="baseline", variants="original")
    assert run.scores().accuracy[0] == 1


def test_an_encoder_that_case_cannot_reach_is_trained_once(encoder, tmp_path, capsys):
    blind = model("transformer", encoder, case_hint=False, epochs=1)
    run = nerlab.train(small_corpus(), tmp_path, models=blind, strategies=["baseline", "caseless", "augment"])
    assert "trained once" in capsys.readouterr().out and len(list((tmp_path / "models").iterdir())) == 1
    assert set(run.tokens().groupby(["sentence", "position"]).confidence.nunique()) == {1}
    assert run.scores().document_context.all()


def test_flair_loads_the_transformer_and_agrees_where_there_is_no_context(encoder, tmp_path):
    from flair.data import Sentence
    from flair.nn import Classifier

    from nerlab.corpus.formats.objects import flair_tags

    corpus, alone = small_corpus(), model("transformer", encoder, context=False)
    run = nerlab.train(corpus, tmp_path, models=alone, strategies="baseline", variants="original")
    sentences = [Sentence(words) for words, _ in corpus.test.sentences()]
    Classifier.load(tmp_path / "models/transformer-baseline/seed-0/model.pt").predict(sentences, label_name="found")
    tags = [tag for sentence in sentences for tag in flair_tags(sentence, "found")]
    # nerlab tags in bfloat16 where it can, and Flair does not.
    assert (run.tokens().predicted == tags).mean() > 0.99 and "document_context" not in run.scores()


def test_passages_never_cross_documents_and_strangers_stand_alone():
    from nerlab.taggers.flair.transformer import passages

    text = Text.of([["w"] * 10] * 6)
    marked = Text(text.words, text.offsets, np.array([0, 0, 0, 0, 1, 1]))
    assert passages(marked, text.lengths, 30).tolist() == [0, 20, 40, 60]
    assert passages(text, text.lengths, 30).tolist() == text.offsets.tolist()


def test_each_sentence_is_embedded_once_for_all_strategies(encoder, tmp_path, monkeypatch):
    from nerlab.taggers.flair import context_vectors
    from nerlab.taggers.flair.subwords import Subwords

    context_vectors._encoder.cache_clear()
    embedded, windows = [], Subwords.windows
    monkeypatch.setattr(Subwords, "windows", lambda *given: embedded.append(len(given[1])) or windows(*given))
    corpus = small_corpus()
    nerlab.train(corpus, tmp_path, models=model("contextual", encoder, epochs=2), strategies=["augment", "caseless"])
    assert 0 < sum(embedded) <= sum(len(split.tags) for split in corpus.splits.values())


def test_flairs_character_language_models(tmp_path):
    from flair.data import Dictionary
    from flair.models import LanguageModel

    letters = Dictionary()
    for letter in "abB ":
        letters.add_item(letter)
    LanguageModel(letters, True, 16, 1).save(tmp_path / "lm.pt")
    sentences = [[("Ba", "B-X"), ("ab", "O")]] * 200
    corpus = nerlab.load_corpus(train=sentences, dev=sentences[:2], test=sentences[:2])
    chosen = model("contextual", f"flair:{tmp_path / 'lm.pt'}")
    run = nerlab.train(corpus, tmp_path / "run", models=chosen, strategies="baseline", variants="original")
    assert rows(run.scores(), "f1") == [(1,)]
