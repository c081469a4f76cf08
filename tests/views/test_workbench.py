"""The workbench's kernel side. What the browser does with it is tested in tests/browser."""

import html
import json
import random
import re
import shutil

import nbformat
import pytest
from builders import run_of

import nerlab
from nerlab.views.lab import own_notebook


def act(bench, patch=None, export=None):
    bench._receive(None, {"patches": [patch] if patch else [], "exports": [export] if export else []}, None)
    assert "That failed" not in bench._screen["html"], (patch, export)


def patches(screen):
    """Everything that can be clicked or chosen on a screen."""
    found = [
        json.loads(html.unescape(a or b)) for a, b in re.findall(r"""data-set=(?:"(.*?)"|'(.*?)')""", screen["html"])
    ]
    for name, options in re.findall(r'<select data-state="(\w+)"(.*?)</select>', screen["html"], re.S):
        found += [{name: html.unescape(value)} for value in re.findall(r'value="(.*?)"', options)]
    return found + [row["patch"] for rows in json.loads(screen["charts"]).values() for row in rows if "patch" in row]


@pytest.fixture(params=["demo", "token task", "no errors", "no entities", "uneven"])
def any_run(request, tmp_path):
    if request.param == "uneven":
        run_of(tmp_path, "Ada/B-X/O Bo/B-Y/B-X went", train=["Ada/B-X went"])
        run_of(tmp_path, "ada/B-X/O bo/B-Y/O went", system="lower only")
        run_of(tmp_path, "Cy/B-Z/B-Z went/O/B-Z", system="elsewhere", test_set="other")
        return run_of(tmp_path, "Ada/B-X/B-X Bo/B-Y/O went", seed=3)
    sentence = {"token task": "the/DT/DT old/NN/JJ man/VB/NN", "no errors": "a/B-X/B-X b", "no entities": "a b"}
    if request.param == "demo":
        # A copy, since the walk gives verdicts.
        return nerlab.open_run(shutil.copytree(request.getfixturevalue("demo").path, tmp_path / "demo"))
    return run_of(tmp_path, sentence[request.param], task="token" if request.param == "token task" else "span")


def test_a_random_walk_over_the_controls_never_fails(any_run, tmp_path):
    bench, chance = nerlab.Workbench(any_run, exports=tmp_path / "exports"), random.Random(0)
    typed = [{"word": word} for word in ("", "", "a", "(", "new york", "zzz")] + [
        {"correct": True},
        {"entity_tokens": True},
    ]
    for step in range(400):
        tabs = [{"tab": tab} for tab in ("overview", "errors", "compare", "review")]
        act(bench, chance.choice(chance.choices([patches(bench._screen), typed, tabs], [8, 1, 1])[0]))
        if step % 20 == 0 and (exports := re.findall(r'data-export="(.*?)"', bench._screen["html"])):
            act(bench, export=json.loads(html.unescape(chance.choice(exports))))


@pytest.mark.parametrize("level", ["tokens", "types", "entities"])
@pytest.mark.parametrize("by", ["known", "shape", "word", "outcome", "confidence"])
def test_a_click_on_a_breakdown_row_opens_as_many_errors_as_it_counts(demo, level, by):
    bench = nerlab.Workbench(demo, variant="lower", level=level)
    act(bench, {"breakdown": by, "entity_tokens": True})
    rows = re.findall(
        r'<tr data-set="(.*?)" class.*?(?:<td class="n">([\d,]+)</td>){3}',
        bench._screen["html"].split('aria-label="Budget"')[0],
        re.S,
    )
    start = bench._state
    assert rows
    for patch, mistakes in rows[by == "known" :][:6]:
        bench._state = start
        act(bench, json.loads(html.unescape(patch)))
        assert f"<b>{mistakes}</b> of" in bench._screen["html"]


def test_the_copied_code_gives_the_selection(demo):
    bench = nerlab.Workbench(demo.where(known="known"), strategy="augment", variant="upper", word="e'", gold="O")
    act(bench, {"word": "e"})
    code = html.unescape(re.search(r'data-copy="(.*?)"', bench._screen["html"])[1])
    wanted = demo.where(
        strategy="augment", variant="upper", word="e", match="contains", gold="O", known="known"
    ).tokens()
    assert len(wanted) and eval(code, {"run": demo}).tokens().equals(wanted) and bench.selection.tokens().equals(wanted)


def test_an_export_never_replaces_a_file(demo, tmp_path):
    bench = nerlab.Workbench(demo, exports=tmp_path, word="../a")
    for _ in range(2):
        act(bench, export={"table": "confusions", "format": "csv"})
    assert len(list(tmp_path.glob("confusions-*.csv"))) == 2


def test_an_edited_notebook_is_left_alone(demo, tmp_path):
    file, notebook = own_notebook(demo, tmp_path)
    assert own_notebook(demo, tmp_path)[0] == file
    notebook.cells[0].source += "\nmine = 1"
    nbformat.write(notebook, file)
    assert own_notebook(demo, tmp_path)[0] != file
    assert "mine = 1" in file.read_text(encoding="utf-8")
