import json
import subprocess
import sys

import pytest
from builders import SAMPLE, rows, run_of

import nerlab
from nerlab import NerlabError
from nerlab.cli import main

FIRST = ["Rome/B-PER/B-LOC fell", "the/B-ORG/O Times/I-ORG/B-ORG said", "Ada/B-PER/B-PER =left"]
SECOND = ["Rome/B-PER/B-PER fell", "the/B-ORG/B-ORG Times/I-ORG/I-ORG said", "Ada/B-PER/O =left"]


@pytest.fixture
def run(tmp_path):
    run_of(tmp_path, *FIRST, system="first")
    return run_of(tmp_path, *SECOND, system="second")


def press(bench, *actions):
    bench._receive(None, {"patches": [{"act": a} if isinstance(a, str) else a for a in actions], "exports": []}, [])
    return bench._screen["html"]


def test_corrections_change_scores_and_ranks_but_no_file(run, tmp_path, capsys):
    files = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    run.review(0, 0, 1, "gold wrong", "LOC")
    run.review(1, 0, 2, "gold wrong", "ORG", bounds=(1, 2))
    run.review(2, 0, 1, "model wrong")
    again = nerlab.open_run(run.path)
    assert rows(again.rescored(), "before", "after", "rank_before", "rank_after") == [(1 / 3, 1, 2, 1), (0.8, 0, 1, 2)]
    assert "flatters" in capsys.readouterr().out
    assert again.corrected().scores().f1.tolist() == [1, 0] and again.scores().f1.tolist() == [1 / 3, 0.8]
    assert rows(again.verdicts().fillna({"new_text": ""}), "text", "gold", "verdict", "new_text") == [
        ("Rome", "PER", "gold wrong", "Rome"),
        ("the Times", "ORG", "gold wrong", "Times"),
        ("Ada", "PER", "model wrong", ""),
    ]
    assert all(file.read_bytes() == contents for file, contents in files.items())


def test_a_later_verdict_holds_until_it_is_undone(run):
    run.review(0, 0, 1, "gold wrong", "LOC")
    run.review(0, 0, 1, "unsure")
    assert run.corrected_corpus().gold[0] == "B-PER" and len(run.verdicts()) == 1
    run.undo()
    assert run.corrected_corpus().gold[0] == "B-LOC"
    assert run.undo().label == "LOC" and run.undo() is None and run.verdicts().empty


@pytest.mark.parametrize(
    "given",
    [
        (9, 0, 1, "unsure"),
        (0, 1, 3, "unsure"),
        (0, 0, 1, "gold wrong"),
        (0, 0, 1, "gold wrong", "lOC"),
        (0, 0.5, 1, "unsure"),
    ],
)
def test_a_verdict_that_means_nothing_is_refused(run, given):
    with pytest.raises(NerlabError):
        run.review(*given)
    assert run.verdicts().empty


@pytest.mark.parametrize("column", [2, 3])
def test_the_corrected_corpus_reads_back_with_only_that_change(tmp_path, column):
    gold = nerlab.load_corpus(SAMPLE / "dev.conll", tag_column=column).test
    run = nerlab.collect([tags for _, tags in gold.sentences()], tmp_path / "run", gold=gold)
    run.review(
        3, 0, 1, "gold wrong", label := next(name for name in run.labels if name not in gold.sentences()[3][1][0])
    )
    assert main(["table", str(run.path), "corrected-corpus", "--out", str(tmp_path / "fixed.conll")]) == 0
    fixed = nerlab.load_corpus(tmp_path / "fixed.conll").test
    assert fixed.text.same_as(gold.text) and fixed.sentences()[3][1][0].endswith(label)
    assert [
        n for n, pair in enumerate(zip(fixed.sentences(), gold.sentences(), strict=True)) if pair[0] != pair[1]
    ] == [3]


def test_the_warning_stays_out_of_a_printed_table(run, capsys):
    capsys.readouterr()
    assert main(["table", str(run.path), "rescored", "--format", "json"]) == 0
    printed = capsys.readouterr()
    assert len(json.loads(printed.out)) == 2 and "flatters" in printed.err


def test_two_processes_lose_no_verdict_and_one_that_is_killed_keeps_all_that_it_reported(tmp_path):
    path = run_of(tmp_path, *["Ada/B-PER/O left"] * 2000).path
    script = (
        "import sys, nerlab; run = nerlab.open_run(sys.argv[1])\n"
        "for n in range(int(sys.argv[2]), 2000, 2): run.review(n, 0, 1, 'unsure'); print(n, flush=True)"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, path, start], stdout=subprocess.PIPE) for start in "01"]
    reported = {int(writer.stdout.readline()) for writer in writers for _ in range(25)}
    for writer in writers:
        writer.kill()
        reported |= set(map(int, writer.communicate()[0].split()))
    assert reported <= set(nerlab.open_run(path).verdicts().sentence)


def test_a_damaged_file_of_verdicts_is_never_overwritten(run):
    run.review(0, 0, 1, "unsure")
    (file := run.path / "verdicts.json").write_text(broken := file.read_text()[:-9])
    with pytest.raises(NerlabError, match="damaged"):
        run.review(1, 0, 1, "unsure")
    assert file.read_text() == broken and "damaged" in nerlab.Workbench(run, tab="review")._screen["html"]


def test_two_screens_judge_what_each_shows_and_undo_only_their_own(run):
    ours, theirs = (nerlab.Workbench(nerlab.open_run(run.path), tab="review") for _ in range(2))
    first, second = run.suspects().text[:2]
    press(theirs, "unsure", "unsure")
    press(ours, "model wrong")
    assert rows(run.verdicts(), "text", "verdict") == [(second, "unsure"), (first, "model wrong")]
    press(theirs, "undo")
    assert rows(run.verdicts(), "text", "verdict") == [(first, "model wrong")]


def test_keys_edit_label_and_bounds_within_the_sentence(run):
    bench = nerlab.Workbench(run, tab="review", word="rome")
    assert "edited" in press(bench, "start earlier", "end later", "end later", "label")
    press(bench, "gold wrong")
    assert run.corrected_corpus().gold[:2].tolist() == ["B-ORG", "I-ORG"]
    assert "Undone" in press(nerlab.Workbench(run, tab="review", word="rome"), "undo") and run.verdicts().empty
