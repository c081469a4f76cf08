import numpy as np
import pytest

from nerlab.casing.strategies import STRATEGIES, Fitted
from nerlab.casing.truecaser import Truecaser
from nerlab.casing.variants import VARIANTS, recaser
from nerlab.corpus.case import fold
from nerlab.corpus.coded import Coded
from nerlab.corpus.model import Split, Text


@pytest.mark.parametrize("language", ["en", "tr"])
@pytest.mark.parametrize("word", ["Straße", "İstanbul", "ırmak", "µm", "ΟΔΟΣ", "ǅep", "ﬁn"])
def test_every_variant_folds_alike(word, language):
    assert {fold(recaser(variant, language)(word), language) for variant in VARIANTS} == {fold(word, language)}


def test_turkish_keeps_its_two_letters_i_apart():
    assert (recaser("upper", "tr")("iı"), recaser("lower", "tr")("İI")) == ("İI", "iı")
    assert fold("kır", "tr") != fold("kir", "tr")


@pytest.mark.parametrize(("strategy", "size", "forms"), [("baseline", 99, 1), ("augment", 297, 3), ("mixed", 99, 3)])
def test_an_epochs_sentences(strategy, size, forms):
    split = Split(Text.of([["Ada"]] * 99), Coded.of(["B-PER"] * 99), "span", "test")
    treated = STRATEGIES[strategy].treat(split, Fitted(split.text, "en", None))
    epoch = treated.everything.take(treated.epoch(np.random.default_rng(0)))
    assert (len(epoch.tags), len(epoch.text.words.values)) == (size, forms)


def test_the_truecaser_restores_mixed_forms_and_uses_context(tmp_path):
    sentences = ["We met McDonald in the US .", "They told us about the iPhone ."] * 30
    truecaser = Truecaser.train(Text.of([sentence.split() for sentence in sentences]), "en", tmp_path)
    restored = truecaser.restore(Text.of([sentence.upper().split() for sentence in sentences[:2]]))
    assert [" ".join(words) for words in restored.by_sentence()] == sentences[:2]
