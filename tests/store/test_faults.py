import errno
import json
import resource
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest
from builders import TINY, run_of, small_corpus

import nerlab
from nerlab import NerlabError
from nerlab.store import tables
from nerlab.store.writer import writing

SENTENCE = "Ada/B-PER/B-PER left"


@pytest.fixture
def folder(tmp_path):
    return run_of(tmp_path, SENTENCE).path


@pytest.mark.parametrize("part", ["cells", "splits"])
def test_a_damaged_file_is_named_and_can_be_made_again(folder, part):
    file = next((folder / part).iterdir())
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(NerlabError, match=f"{file.name}.*damaged"):
        nerlab.open_run(folder).scores()
    file.unlink()
    assert run_of(folder.parent, SENTENCE).scores().f1[0] == 1


def test_a_newer_format_is_refused_by_name(folder):
    (folder / "run.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(NerlabError, match="format 99"):
        nerlab.open_run(folder)


def test_a_second_writer_is_refused(folder):
    command = [sys.executable, "-m", "nerlab", "collect", folder.parent / "mine.tsv", "--system", "b", "--out", folder]
    with writing(folder, "span", None):
        refused = subprocess.run(command, capture_output=True, text=True)
        nerlab.open_run(folder).review(0, 0, 1, "unsure")
    assert refused.returncode == 2 and "another process" in refused.stderr
    subprocess.run(command, check=True)
    assert (nerlab.open_run(folder).systems, len(nerlab.open_run(folder).verdicts())) == (["mine", "b"], 1)


def test_a_full_disk_loses_nothing(folder, monkeypatch):
    def full(table, path, **_):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(NerlabError, match="No space left"):
        patch.setattr(tables.pq, "write_table", full)
        run_of(folder.parent, SENTENCE, system="second")
    assert nerlab.open_run(folder).systems == ["mine"]
    assert run_of(folder.parent, SENTENCE, system="second").systems == ["mine", "second"]


@contextmanager
def no_file_past(size):
    """Writes fail as on a full disk, in C libraries too."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    "model", [TINY, nerlab.Model("linear", vectors="none", steps=5), nerlab.Model("maxent")], ids=repr
)
def test_a_disk_that_fills_in_training_and_a_model_that_is_damaged_later(model, tmp_path, capsys):
    corpus, options = small_corpus(), {"models": model, "strategies": "baseline", "variants": "original"}
    first = nerlab.train(corpus, tmp_path, **options).tokens()
    with pytest.raises(NerlabError, match="what was finished is kept"), no_file_past(9000):
        nerlab.train(corpus, tmp_path, seeds=2, **options)
    assert nerlab.open_run(tmp_path).tokens().equals(first)

    file = max(tmp_path.glob("models/*/seed-0/*"), key=lambda file: file.stat().st_size)
    file.write_bytes(file.read_bytes()[:-99] + bytes(99))
    with pytest.raises(NerlabError, match="seed-0: this model is damaged"):
        nerlab.train(corpus, tmp_path, **options | {"variants": "lower"})
    shutil.rmtree(file.parent)
    assert len(nerlab.train(corpus, tmp_path, **options | {"variants": "lower"}).keys) == 2


def test_a_verdict_that_cannot_be_saved_is_refused_and_the_others_stay(folder):
    run = nerlab.open_run(folder)
    run.review(0, 0, 1, "unsure")
    with pytest.raises(NerlabError, match="not saved"), no_file_past(10):
        run.review(0, 1, 2, "unsure")
    assert run.verdicts().text.tolist() == ["Ada"]


def test_a_systems_name_cannot_leave_the_folder(folder):
    nerlab.collect({"../../out": [["O", "O"]]}, folder)
    assert len(list((folder / "cells").iterdir())) == 2
