import json
import os
import random
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
from builders import SAMPLE, TINY, small_corpus

import nerlab
from nerlab import NerlabError
from nerlab.corpus.model import FOLDS

QUICK = nerlab.Model("maxent", steps=15)
GRID = {
    "models": [QUICK, nerlab.Model("linear", vectors="none", steps=10)],
    "strategies": ["baseline", "truecase", "augment"],
}


def tokens(run):
    return run.where(test_set=["test", "dev"]).tokens()


def same(ours, theirs):
    return tokens(ours).equals(tokens(theirs))


@pytest.fixture(scope="module")
def serial(tmp_path_factory):
    return nerlab.train(small_corpus(), tmp_path_factory.mktemp("serial"), jobs=1, **GRID)


def test_processes_give_what_one_gives_in_the_same_order(serial, tmp_path):
    assert same(nerlab.train(small_corpus(), tmp_path, jobs=2, **GRID), serial)


def test_a_neural_model_does_not_depend_on_the_number_of_jobs(tmp_path, two_threads):
    grid = {"models": TINY, "strategies": ["baseline", "caseless"]}
    one, two = (tokens(nerlab.train(small_corpus(), tmp_path / str(jobs), jobs=jobs, **grid)) for jobs in (1, 2))
    assert one.drop(columns="confidence").equals(two.drop(columns="confidence"))
    assert np.allclose(one.confidence, two.confidence, rtol=0, atol=1e-6)


def test_a_workers_refusal_reaches_the_user(tmp_path):
    (tmp_path / "vectors.txt").write_text("a 1 2\n")
    with pytest.raises(NerlabError, match="word clusters"):
        nerlab.train(
            small_corpus(), tmp_path / "run", models=nerlab.Model("linear", vectors=tmp_path / "vectors.txt"), jobs=2
        )


def test_a_dask_worker_that_is_killed_costs_only_its_own_work(serial, tmp_path, capsys):
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(local_directory=str(tmp_path / "dask"), **options) as cluster, Client(cluster) as client:
        processes, killed = client.run(os.getpid), []

        def kill_a_busy_worker():
            while not (busy := [worker for worker, calls in client.call_stack().items() if calls]):
                time.sleep(0.02)
            killed.append(os.kill(processes[busy[0]], signal.SIGKILL))

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        run = nerlab.train(small_corpus(), tmp_path / "run", scheduler=cluster.scheduler_address, **GRID)
    assert killed and same(run, serial) and capsys.readouterr().out.count("Trained") == 4


def test_cross_validation_tags_each_fold_with_a_model_that_has_not_seen_it(tmp_path):
    # Each sentence has a word of its own, which only a model that saw it can get right.
    sentences = [[("the", "DT"), (chr(0x4E00 + n), "AB"[n % 3 == 0])] for n in range(60)]
    sentences[7][1] = (sentences[7][1][0], "ONLY")
    corpus = nerlab.load_corpus(train=sentences, dev=sentences[:3], test=sentences)
    run = nerlab.train(corpus, tmp_path, models="maxent", strategies=["baseline", "truecase"], cross_validate=True)
    folds = run.where(test_set="train", strategy="baseline", variant="original")
    assert (run.scores().accuracy == 1).all() and folds.scores().accuracy[0] < 0.9
    assert folds.tokens().known.tolist() == ["known", "unknown"] * 60
    assert folds.breakdown("seen").total.tolist() == [60, 60]
    shares = folds.probabilities()
    assert np.allclose(shares.filter(like="p(").sum(axis=1), 1, atol=0.01) and shares["p(ONLY)"][15] == 0
    assert set(folds.suspects().test_set) == {"train"} and len(set(corpus.train.text.folds)) == FOLDS


def killed_until_done(command, out):
    """Kills it a random moment after each change to the run; nothing that was listed may be lost."""
    pauses, listed, kills = random.Random(0), [], 0
    manifest = out / "run.json"

    def cells():
        return json.loads(manifest.read_text())["cells"] if manifest.exists() else []

    while kills < 3:
        with subprocess.Popen([sys.executable, "-m", "nerlab", *map(str, command), "--out", out]) as process:
            while process.poll() is None and len(cells()) == len(listed):
                time.sleep(0.002)
            time.sleep(pauses.uniform(0, 0.02))
            process.kill()
        assert process.returncode == -signal.SIGKILL and cells()[: len(listed)] == listed
        listed, kills = cells(), kills + 1
        assert nerlab.open_run(out).scores(intervals=False).tokens.all()
    subprocess.run([sys.executable, "-m", "nerlab", *map(str, command), "--out", out], check=True)
    return nerlab.open_run(out)


def test_training_that_is_killed_resumes_to_the_same_result(tmp_path):
    command = [
        "train",
        SAMPLE,
        "--model",
        "maxent",
        "--set",
        "steps=15",
        "--strategy",
        "baseline,caseless",
        "--seeds",
        2,
    ]
    whole = nerlab.train(SAMPLE, tmp_path / "whole", models=QUICK, strategies=["baseline", "caseless"], seeds=2, jobs=1)
    assert same(killed_until_done([*command, "--jobs", 1], tmp_path / "run"), whole)


def test_collecting_that_is_killed_resumes_to_the_same_result(tmp_path):
    files = [tmp_path / f"system-{number}.conll" for number in range(60)]
    for file in files:
        file.write_bytes((SAMPLE / "dev.conll").read_bytes())
    run = killed_until_done(["collect", *files, "--gold", SAMPLE / "dev.conll"], tmp_path / "run")
    assert run.systems == [file.stem for file in files] and (run.scores(intervals=False).f1 == 1).all()
