from contextlib import nullcontext

import numpy as np
import pytest
from builders import small_corpus, write

import nerlab


def flair_tags(model, sentences):
    from flair.data import Sentence

    from nerlab.corpus.formats.objects import flair_tags

    made = [Sentence(words) for words in sentences]
    model.predict(made, label_name="predicted")
    return [flair_tags(sentence, "predicted") for sentence in made]


def stored(view, column):
    return view.tokens().astype({column: str}).groupby("sentence")[column].agg(list).tolist()


@pytest.mark.parametrize("loader", ["SequenceTagger", "Classifier"])
@pytest.mark.parametrize("strategy", ["baseline", "caseless"])
def test_flairs_own_load_and_predict_give_the_runs_tags(demo, loader, strategy):
    import flair.models
    import flair.nn

    import nerlab.taggers.flair  # noqa: F401

    kind = getattr(flair.models if loader == "SequenceTagger" else flair.nn, loader)
    model = kind.load(demo.path / "models" / f"bilstm-{strategy}" / "seed-0" / "model.pt")
    view = demo.where(strategy=strategy, variant="upper")
    assert flair_tags(model, stored(view, "shown")) == stored(view, "predicted")


def test_confidence_is_the_stored_probability_of_the_tag(demo):
    view = demo.where(strategy="baseline", variant="original")
    tokens, shares = view.tokens(), view.probabilities().filter(like="p(")
    chosen = shares.to_numpy()[np.arange(len(tokens)), shares.columns.get_indexer(f"p({t})" for t in tokens.predicted)]
    assert np.allclose(shares.sum(axis=1), 1, atol=0.002) and np.allclose(chosen, tokens.confidence, atol=0.001)
    assert tokens.confidence[~tokens.correct].mean() < tokens.confidence[tokens.correct].mean()


@pytest.mark.parametrize("source", ["file", "encoder", "flair"])
def test_each_source_of_vectors_survives_saving(source, encoder, tmp_path):
    from flair.embeddings import TransformerWordEmbeddings
    from flair.nn import Classifier

    corpus, random = small_corpus(), np.random.default_rng(0)
    lines = (f"{word} {' '.join(map(str, random.normal(size=8)))}\n" for word in corpus.train.text.words.values)
    vectors = {
        "file": lambda: write(tmp_path / "glove.txt", "".join(lines)),
        "encoder": lambda: encoder,
        "flair": lambda: TransformerWordEmbeddings(encoder, fine_tune=False),
    }[source]()
    model = nerlab.Model(vectors=vectors, epochs=4, hidden_size=16, batch_tokens=100, learning_rate=0.02)
    run = nerlab.train(corpus, tmp_path / "run", models=model, strategies="baseline", variants="original")
    loaded = Classifier.load(run.path / "models" / "bilstm-baseline" / "seed-0" / "model.pt")
    assert run.scores().correct_spans[0] > 0
    assert flair_tags(loaded, stored(run, "word")) == stored(run, "predicted")


def test_token_tags_that_look_like_span_tags_stay_as_they_are(tmp_path):
    sentences = [[("a", "I-"), ("b", "O"), ("c", "_"), ("d", "B-X")]] * 40
    corpus = nerlab.load_corpus(train=sentences, dev=sentences[:2], test=sentences[:2], task="token")
    model = nerlab.Model(vectors="none", epochs=5, hidden_size=8, batch_tokens=16, learning_rate=0.02)
    run = nerlab.train(corpus, tmp_path, models=model, strategies="baseline", variants="original")
    assert stored(run, "predicted")[0] == ["I-", "O", "_", "B-X"]


def test_the_directions_apart_give_torchs_outputs_and_gradients(monkeypatch, two_threads):
    import torch

    from nerlab.taggers.flair import directions

    monkeypatch.setattr(directions, "low_precision", nullcontext)
    lstm = torch.nn.LSTM(5, 4, bidirectional=True, batch_first=True)
    inputs, pull = torch.randn(3, 7, 5, requires_grad=True), torch.randn(3, 7, 8)
    with directions.two_cores() as both:
        outputs = directions.bidirectional(lstm, inputs, both), lstm(inputs)[0]
        gradients = [torch.autograd.grad(each, [inputs, *lstm.parameters()], pull) for each in outputs]
    torch.testing.assert_close(*outputs)
    torch.testing.assert_close(*gradients)
