import subprocess
import sys

import pytest
from builders import columns, rows, run_of, write

import nerlab
from nerlab import NerlabError

GOLD = ["Ada/B-PER met Bo/B-PER", "in Oslo/B-LOC today"]


@pytest.fixture
def collect(tmp_path):
    gold = write(tmp_path / "gold.tsv", columns(*GOLD, count=2))

    def collect(*sentences, **options):
        file = write(tmp_path / "mine.tsv", columns(*sentences, count=2))
        return nerlab.collect(file, tmp_path / "run", gold=gold, **options)

    return collect


def test_a_label_that_only_another_system_predicts_can_be_asked_for(collect):
    collect(*GOLD, system="right")
    run = collect("Ada/B-SHIP met Bo/B-PER", "in Oslo today", system="wrong")
    assert run.where(system="right", predicted="SHIP").tokens().empty
    assert rows(run.where(predicted="SHIP").tokens(), "system", "word") == [("wrong", "Ada")]


def test_recased_outputs_fill_the_grid(collect):
    collect(*GOLD)
    collect("ada met bo", "in oslo/B-LOC today")
    run = collect("ADA/B-PER MET BO/B-PER", "IN OSLO TODAY")
    assert run.grid().loc["mine"].to_dict() == {"original": 1, "lower": 0.5, "upper": 0.8}
    assert rows(run.where(variant="upper", word="oslo").tokens(), "word", "shown") == [("Oslo", "OSLO")]


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        (GOLD[:1], r"mine.tsv, line 3: ends after 1 sentence.*gold.tsv, line 5"),
        (GOLD[::-1], r"mine.tsv, line 1: 'in' where .*gold.tsv, line 1, has 'Ada'"),
        (["Ada/B-PER met", "Bo/B-PER in Oslo/B-LOC today"], r"mine.tsv, line 3: sentence 1 ends.*gold.tsv, line 3"),
    ],
)
def test_misaligned_files_are_refused_and_leave_no_run(collect, tmp_path, sentences, message):
    with pytest.raises(NerlabError, match=message):
        collect(*sentences)
    assert not (tmp_path / "run").exists()


def test_altered_words_align_only_on_request(collect):
    altered = ["UNK/B-PER met Bo/B-PER", GOLD[1]]
    with pytest.raises(NerlabError, match="--align position"):
        collect(*altered)
    assert collect(*altered, align="position").scores().f1[0] == 1


def test_repairs_are_counted(collect, capsys):
    collect("Ada/B-PER met Bo/I-PER", GOLD[1])
    assert "1 ill-formed predicted span" in capsys.readouterr().out


def test_other_predictions_never_replace_stored_ones(collect):
    collect(*GOLD)
    with pytest.raises(NerlabError, match="already has other predictions"):
        collect("Ada met Bo", GOLD[1])
    assert collect(*GOLD).scores().f1.tolist() == [1]


def test_chunks_are_not_scored_against_entities(tmp_path):
    with pytest.raises(NerlabError, match="not gold and predictions"):
        run_of(tmp_path, "Ada/B-NP/B-PER left/B-VP/O")


def test_label_maps(collect):
    run = collect("Ada/B-person met/B-MISC Bo/B-person", GOLD[1], map_label={"person": "PER"}, ignore_label=["MISC"])
    assert run.scores().f1[0] == 1


def test_lists_of_tags(tmp_path):
    run = nerlab.collect([["B-X", "O"]], tmp_path, gold=[["B-X", "B-X"]], words=[["a", "b"]])
    assert rows(run.scores(), "precision", "recall") == [(1, 0.5)]


def test_collecting_and_the_workbench_need_no_torch(tmp_path):
    file = write(tmp_path / "mine.tsv", columns("Ada/B-PER/O left"))
    code = "import sys, nerlab; nerlab.Workbench(nerlab.collect(*sys.argv[1:])); print('torch' in sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", code, file, tmp_path / "run"], text=True)
    assert printed.splitlines()[-1] == "False"
