import os
import string
from pathlib import Path

import pytest
from builders import SAMPLE
from filelock import FileLock
from hypothesis import settings

import nerlab

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Naming a folder in NERLAB_TEST_CACHE saves training the demo for each run of the tests."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["NERLAB_CACHE"] = os.environ.get("NERLAB_TEST_CACHE") or str(shared / "cache")
    os.environ.pop("NERLAB_DATA", None)


@pytest.fixture(scope="session")
def demo(private_cache):
    with FileLock(Path(os.environ["NERLAB_CACHE"], "demo.lock")):
        return nerlab.demo()


@pytest.fixture
def two_threads():
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(before)


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """The folder of a tiny uncased BERT tagger with random weights, which reads 32 subwords at most."""
    import torch
    from transformers import BertConfig, BertForTokenClassification, BertTokenizerFast

    folder = tmp_path_factory.mktemp("encoder")
    words = sorted({word.lower() for word in nerlab.load_corpus(SAMPLE).train.text.words.values if word.isalpha()})
    letters = [*string.ascii_lowercase, *string.digits]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters), *words]
    vocabulary = list(dict.fromkeys(pieces))
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast(str(folder / "vocab.txt"), model_max_length=32).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
    labels = dict(enumerate(["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]))
    torch.manual_seed(0)
    config = BertConfig(len(vocabulary), max_position_embeddings=32, id2label=labels, **sizes)
    BertForTokenClassification(config).save_pretrained(folder)
    return str(folder)
