import hashlib
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest
from builders import write

import nerlab
from nerlab import NerlabError
from nerlab.corpus.datasets import DATASETS, Dataset

TEXT = "Ada B-PER\nleft O\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The one file of the data set `toy`, on a local server."""
    (tmp_path / "toy").mkdir()
    monkeypatch.setenv("NERLAB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "toy")) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        files = {"test.conll": hashlib.sha256(TEXT.encode()).hexdigest()}
        monkeypatch.setitem(DATASETS, "toy", Dataset("", "", "", f"http://127.0.0.1:{server.server_port}/", files))
        yield write(tmp_path / "toy" / "test.conll", TEXT)
        server.shutdown()


def test_downloads_once(served):
    first = nerlab.load_corpus("toy").test.sentences()
    served.unlink()
    assert nerlab.load_corpus("toy").test.sentences() == first == [(["Ada", "left"], ["B-PER", "O"])]


def test_a_changed_download_is_refused(served):
    write(served, TEXT + "again O\n")
    with pytest.raises(NerlabError, match="checksum"):
        nerlab.load_corpus("toy")


def test_a_failed_download_says_where_to_put_the_file(served):
    served.unlink()
    with pytest.raises(NerlabError, match=r"save it as .*toy.test\.conll"):
        nerlab.load_corpus("toy")


def test_the_data_folder_is_looked_in_first(served, tmp_path, monkeypatch):
    monkeypatch.setenv("NERLAB_DATA", str(tmp_path))
    assert nerlab.load_corpus("toy").test.source == str(served)
