import json
import subprocess
import sys

import pytest
from builders import columns, write

from nerlab.cli import main
from nerlab.run import TABLES

ARGUMENTS = {"compare": ["augment", "baseline"], "changes": ["augment", "baseline"], "evidence": ["turkey"]}
ARGUMENTS["occurrences"] = ["turkey"]


@pytest.fixture
def command(capsys):
    def run(*arguments):
        capsys.readouterr()
        return main([str(argument) for argument in arguments]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("name", [name for name in TABLES if name not in ("difficult_words", "verdicts")])
def test_each_table_is_the_method_of_that_name(demo, command, name):
    status, out, _ = command("table", demo.path, name, *ARGUMENTS.get(name, []), "--format", "json")
    table, printed = getattr(demo, name)(*ARGUMENTS.get(name, [])), json.loads(out)
    assert (status, len(printed), list(printed[0])) == (0, len(table), list(table))


def test_filters_and_files(demo, command, tmp_path):
    options = [
        "--strategy",
        "baseline",
        "--variant",
        "lower",
        "--word",
        "a",
        "--match",
        "contains",
        "--where",
        "known=known",
    ]
    command("table", demo.path, "confusions", *options, "--out", tmp_path / "a.json")
    view = demo.where(strategy="baseline", variant="lower", word="a", match="contains", known="known")
    assert json.loads((tmp_path / "a.json").read_bytes()) == view.confusions().to_dict("records")


@pytest.mark.parametrize(
    "arguments",
    [
        ["tabel"],
        ["table", "RUN"],
        ["table", "RUN", "nope"],
        ["table", "RUN", "compare"],
        ["table", "RUN", "tokens", "--by", "x"],
        ["table", "nowhere", "scores"],
        ["collect", "nowhere.tsv", "--out", "RUN"],
        ["train", "--out", "RUN", "--seeds", "0"],
        ["report", "RUN", "--out", "a.txt"],
        ["lab", "nowhere"],
    ],
    ids=" ".join,
)
def test_a_refusal_is_one_line_and_status_two(demo, command, arguments):
    status, _, err = command(*(demo.path if part == "RUN" else part for part in arguments))
    assert (status, err.count("\n"), err.startswith("nerlab: ")) == (2, 1, True)


def test_train_with_two_test_sets(command, tmp_path):
    file = write(tmp_path / "a.tsv", columns(*["Ada/B-PER left"] * 30, count=2))
    data = ["--train", file, "--dev", file, "--test", file, "--test", f"tweets={file}"]
    model = ["--vectors", "none", "--set", "epochs=1", "--strategy", "baseline"]
    status, out, _ = command("train", *data, *model, "--out", tmp_path / "my run")
    assert status == 0 and "F1 on test\n" in out and "F1 on tweets\n" in out and out.endswith("my run'\n")


def test_datasets_show_their_terms(command):
    assert command("datasets")[1].count("Licence: CC BY") == 3


def test_help_imports_no_heavy_library():
    code = "import sys; from nerlab.cli import main; main(['--help']); print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")
