import csv
import json
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
from builders import run_of
from markdown_it import MarkdownIt

import nerlab
from nerlab import NerlabError
from nerlab.views.export import render

FORMULAS = ["=1+1", "+x", "-", "@SUM(A1)", " =2", "\t3"]
PLAIN = ["Zoë", 'a,"b"', "NA", "007", "<script>", "a|b", "*x*", "_y_", "[a](b)", "\\input{z}", "50%", "a_b&c", "$x$"]
TABLE = pd.DataFrame({"word": FORMULAS + PLAIN, "difference": -1 / 3, "count": 1200})


def test_csv_has_a_bom_and_no_formula(tmp_path):
    text = nerlab.export(TABLE.astype({"word": "category"}), tmp_path / "a.csv").read_text(encoding="utf-8")
    assert text.startswith("\ufeff") and text.encode() == render(TABLE, "csv")
    rows = list(csv.DictReader(text[1:].splitlines()))
    assert [row["word"] for row in rows] == [f"'{word}" for word in FORMULAS] + PLAIN
    assert float(rows[0]["difference"]) == -1 / 3


def test_xlsx_holds_words_as_text(tmp_path):
    sheet = openpyxl.load_workbook(nerlab.export(TABLE, tmp_path / "a.xlsx")).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(word, "s") for word in TABLE.word]
    assert sheet["C2"].value == 1200


def test_json_and_parquet_are_exact(tmp_path):
    assert json.loads(render(TABLE.assign(low=float("nan")), "json")) == TABLE.assign(low=None).to_dict("records")
    assert pd.read_parquet(nerlab.export(TABLE, tmp_path / "a.parquet")).equals(TABLE)


def test_markdown_renders_as_the_words():
    html = MarkdownIt().enable("table").render(render(pd.DataFrame({"word": PLAIN}), "md").decode())
    assert [cell.text for cell in ElementTree.fromstring(html).iter("td")] == PLAIN


def test_latex_is_escaped():
    latex = render(TABLE, "tex").decode()
    assert latex.startswith("\\begin{tabular}{lrr}\n\\toprule\nword & difference \\% & count \\\\\n\\midrule")
    for row in (r"\textbackslash{}input\{z\} & -33.33 & 1,200", r"a\_b\&c &", r"50\% &", "{[}a](b) &", "{*}x{*} &"):
        assert f"\n{row}" in latex


def test_text_cannot_steer_a_terminal():
    assert render(pd.DataFrame({"word": ["\x1b[2J"]}), "text") == b"word\n\\x1b[2J\n"


def test_the_grid_keeps_its_row_names(demo):
    assert json.loads(render(demo.grid(), "json"))[0]["system"] == "bilstm-baseline"


def test_an_unknown_suffix_is_refused(tmp_path):
    with pytest.raises(NerlabError, match="choose from"):
        nerlab.export(TABLE, tmp_path / "a.docx")


ONE_CELL = {"strategy": "baseline", "variant": "lower"}
CHARTED = {
    "scores": (lambda run: run.scores(), "bilstm-augment"),
    "by type": (lambda run: run.where(variant="lower").scores(by="type"), "MISC"),
    "breakdown": (lambda run: run.where(strategy="baseline").breakdown(), "other casing"),
    "confusions": (lambda run: run.where(strategy="baseline").confusions(), "→"),
    "matrix": (lambda run: run.where(variant="lower").matrix(on="entities"), "(missed)"),
    "budget": (lambda run: run.where(variant="lower").budget(), "wrong type"),
    "compare": (lambda run: run.compare("augment", "baseline"), "known: unknown"),
    "evidence": (lambda run: run.evidence("turkey"), "Turkey: LOC"),
    "recommendation": (lambda run: run.recommendation(), "bilstm-caseless"),
    "curves": (lambda run: run.recommendation(curve=True), "Expected F1"),
}


@pytest.mark.parametrize("name", CHARTED)
def test_each_table_has_a_chart(demo, name):
    table, label = CHARTED[name]
    svg = ElementTree.fromstring(render(nerlab.chart(table(demo)), "svg"))
    assert label in " ".join(svg.itertext())


def test_the_budget_has_one_line_and_the_scores_one_legend(demo):
    budget, scores = (render(nerlab.chart(t), "svg") for t in (demo.where(**ONE_CELL).budget(), demo.scores()))
    assert (budget.count(b'class="mark-line'), scores.count(b'role-legend"')) == (1, 1)


def test_words_stay_text_in_a_chart(tmp_path):
    figure = nerlab.chart(run_of(tmp_path, "<script>/B-X/O b").confusions())
    assert "<script>: B-X → O" in ElementTree.fromstring(render(figure, "svg")).itertext()
    assert nerlab.export(figure, tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
