"""Files as people really have them, each through the command line."""

import json
import re
from pathlib import Path

import pytest

from nerlab.cli import main

FOLDER = Path(__file__).with_name("cases")
CASES = json.loads((FOLDER / "cases.json").read_text(encoding="utf-8"))
COUNTS = ("sentences", "tokens", "correct_tokens", "gold_spans", "predicted_spans", "correct_spans")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case, tmp_path, capsys):
    *gold, predictions = (str(FOLDER / name) for name in case["files"])
    options = [part for key, value in case.get("options", {}).items() for part in (f"--{key}", value)]
    run, wanted = tmp_path / "run", case["expect"]
    status = main(["collect", predictions, "--out", str(run), *options, *(["--gold", *gold] if gold else [])])
    refusal = capsys.readouterr().err

    def table(name):
        main(["table", str(run), name, "--format", "json"])
        return json.loads(capsys.readouterr().out)

    if "error" in wanted:
        file, line = re.match(r"([^,:]+)(?:, line (\d+))?", wanted["error"]).groups()
        assert (status, refusal.count("\n"), run.exists()) == (2, 1, False)
        assert file in refusal
        assert line is None or re.search(rf"line {line}\b", refusal)
    else:
        got = table("scores")[0] | {"words": [row["word"] for row in table("tokens")]}
        checked = [key for key in (*COUNTS, "words") if key in wanted]
        assert {key: got[key] for key in checked} == {key: wanted[key] for key in checked}
