import json
import unicodedata

import pandas as pd
import pytest
from builders import write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import nerlab
from nerlab import NerlabError
from nerlab.corpus import limits

SENTENCES = [(["Zoë", "Hart", "left", ",", "NA"], ["B-PER", "I-PER", "O", "O", "O"]), (["In", "Köln"], ["O", "B-LOC"])]
TOKENS = [
    (n, at, *pair) for n, sentence in enumerate(SENTENCES, 1) for at, pair in enumerate(zip(*sentence, strict=True), 1)
]
FRAME = pd.DataFrame(TOKENS, columns=["sentence", "at", "word", "tag"]).drop(columns="at")
LABELS = ["O", "B-PER", "I-PER", "B-LOC"]


def lines(layout):
    return "".join(
        "\n" * (at == 1 < n) + layout.format(at=at, word=word, tag=tag) + "\n" for n, at, word, tag in TOKENS
    )


FILES = {
    "spaces.conll": lines("{word} {tag}"),
    "conll03.conll": "-DOCSTART- -X- -X- O\n\n" + lines("{word} NN I-NP {tag}"),
    "indexed.tsv": "# source: made up\n" + lines("{at}\t{word}\t{tag}\tO"),
    "trailing.tsv": lines("{word}\t{tag}\t"),
    "records.jsonl": "".join(json.dumps({"tokens": words, "ner_tags": tags}) + "\n" for words, tags in SENTENCES),
    "commas.csv": FRAME.to_csv(index=False),
    "semicolons.csv": FRAME.rename(columns=str.upper).to_csv(index=False, sep=";"),
    "titled.csv": "My corpus,,\n,,\n" + FRAME.to_csv(index=False) + ",,\n",
    "first-row-id.csv": FRAME.assign(sentence=[f"s{n}" if at == 1 else "" for n, at, *_ in TOKENS]).to_csv(index=False),
    "headed.tsv": FRAME.to_csv(index=False, sep="\t"),
}
SAVINGS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "no last newline": str.rstrip,
    "blank lines": lambda text: f"\n{text}\n\n",
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", FILES)
def test_every_format_reads_alike_however_it_is_saved(name, saving, tmp_path):
    file = write(tmp_path / name, SAVINGS[saving](FILES[name]))
    assert nerlab.load_corpus(file).test.sentences() == SENTENCES


def test_python_objects():
    pairs = [list(zip(*sentence, strict=True)) for sentence in SENTENCES]
    records = pd.DataFrame(SENTENCES, columns=["tokens", "ner_tags"])
    for data in (FRAME, pairs, records):
        assert nerlab.load_corpus(test=data).test.sentences() == SENTENCES


def test_flair_corpus():
    from flair.data import Corpus, Sentence

    sentences = [Sentence(words) for words, _ in SENTENCES]
    sentences[0][0:2].add_label("ner", "PER")
    sentences[1][1:2].add_label("ner", "LOC")
    corpus = nerlab.load_corpus(Corpus(sentences, test=sentences, sample_missing_splits=False))
    assert corpus.train.sentences() == corpus.test.sentences() == SENTENCES


def test_integer_tags_need_their_names(tmp_path):
    numbered = [(words, [LABELS.index(tag) for tag in tags]) for words, tags in SENTENCES]
    pd.DataFrame(numbered, columns=["tokens", "ner_tags"]).to_parquet(file := tmp_path / "test.parquet")
    assert nerlab.load_corpus(file, labels=LABELS).test.sentences() == SENTENCES
    with pytest.raises(NerlabError, match="--labels"):
        nerlab.load_corpus(file)


@pytest.mark.parametrize(("column", "tag"), [(None, "PROPN"), ("xpos", "NNP"), ("misc:NE", "B-PER")])
def test_conllu_columns(column, tag, tmp_path):
    text = "1 Zoë Zoë PROPN NNP _ 2 nsubj _ NE=B-PER\n2 left leave VERB VBD _ 0 root _ NE=O\n".replace(" ", "\t")
    assert nerlab.load_corpus(write(tmp_path / "a.conllu", text), tag_column=column).test.tags[0] == tag


def test_a_decoding_error_names_line_and_option(tmp_path):
    (file := tmp_path / "old.conll").write_bytes(("a O\n\n" + FILES["spaces.conll"]).encode("cp1252"))
    with pytest.raises(NerlabError, match=r"line 3.*--encoding"):
        nerlab.load_corpus(file)
    assert nerlab.load_corpus(file, encoding="cp1252").test.sentences()[1:] == SENTENCES


def test_a_folder_is_split_by_file_names(tmp_path):
    for name, copies in (("eng.train", 3), ("eng.testa", 2), ("eng.testb", 1), ("README.md", 1)):
        write(tmp_path / name, (FILES["spaces.conll"] + "\n") * copies)
    sizes = {name: split.text.sentence_count for name, split in nerlab.load_corpus(tmp_path).splits.items()}
    assert sizes == {"train": 6, "dev": 4, "test": 2}


@pytest.mark.parametrize(
    "text",
    [
        "a O\n" * limits.SENTENCE_TOKENS + "b B-X\n",
        "a" * (limits.LINE_CHARACTERS + 1) + " O\n",
        "".join(f"w{n} t{n}\n" + "\n" * (n % 9 == 0) for n in range(3000)),
    ],
    ids=["sentence", "line", "tags"],
)
def test_limits_are_refused(text, tmp_path):
    with pytest.raises(NerlabError, match="limit"):
        nerlab.load_corpus(write(tmp_path / "big.conll", text))


PIECES = st.sampled_from(
    ["\n", "\n\n", "\t", " ", ",", ";", '"', "#", "O", "B-X", "1", "_", "{", "]", ":", "word", "tag", "é", "null"]
)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    name=st.sampled_from(list(FILES)),
    edits=st.lists(st.tuples(st.integers(0, 200), st.integers(0, 9), PIECES), max_size=5),
)
def test_a_damaged_file_gives_a_whole_result_or_a_refusal(name, edits, tmp_path):
    text = FILES[name]
    for at, removed, piece in edits:
        text = text[:at] + piece + text[at + removed :]
    try:
        split = nerlab.load_corpus(write(tmp_path / name, text)).test
    except NerlabError as refusal:
        assert name in str(refusal) and "\n" not in str(refusal)
    else:
        assert len(split.tags) == len(split.text.words) == split.text.offsets[-1] > 0
