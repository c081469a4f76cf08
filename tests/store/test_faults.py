import errno
import json

import pytest
from builders import run_of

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
    with writing(folder, "span", None), pytest.raises(NerlabError, match="another process"):
        run_of(folder.parent, SENTENCE, system="second")


def test_a_full_disk_loses_nothing(folder, monkeypatch):
    def full(table, path, **_):
        path.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(NerlabError, match="No space left"):
        patch.setattr(tables.pq, "write_table", full)
        run_of(folder.parent, SENTENCE, system="second")
    assert nerlab.open_run(folder).systems == ["mine"]
    assert run_of(folder.parent, SENTENCE, system="second").systems == ["mine", "second"]


def test_a_systems_name_cannot_leave_the_folder(folder):
    nerlab.collect({"../../out": [["O", "O"]]}, folder)
    assert len(list((folder / "cells").iterdir())) == 2
