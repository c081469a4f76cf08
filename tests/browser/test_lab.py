"""The workbench as `nerlab lab` opens it, on the demo, with no network."""

import csv
import re

import pytest
from builders import rows
from jupyterlab_driver import Screen, serving
from playwright.sync_api import expect


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def opened(browser, demo, folder):
    with serving(demo.path, folder) as address:
        screen = Screen(browser, address)
        yield screen
        screen.page.close()


@pytest.fixture
def screen(opened):
    """On the baseline's token errors in lower-cased text, with no filter."""
    opened.type("")
    if opened.bench.get_by_role("button", name="Clear all").count():
        opened.click("Clear all")
    for label, value in {
        "System": "bilstm-baseline",
        "Variant": "lower",
        "How the word is matched": "contains",
    }.items():
        opened.choose(label, value)
    opened.click("Tokens")
    opened.tab("Errors")
    yield opened
    assert (opened.outside, opened.faults) == ([], [])


@pytest.fixture
def view(demo):
    return demo.where(system="bilstm-baseline", variant="lower")


def shows_errors(screen, view, on="tokens"):
    expect(screen.bench.locator(".count b")).to_have_text(f"{view.confusions(on=on)['count'].sum():,}")


def download(screen, *clicks, within=None):
    with screen.page.expect_download() as waited:
        for name in clicks:
            (screen.panel(within) if within else screen.bench).get_by_text(name, exact=True).click()
    screen.settle()
    return waited.value


def test_type_a_word_click_a_cell_and_export(screen, view, folder):
    screen.type("e")
    shows_errors(screen, view.where(word="e", match="contains"))
    screen.click(re.compile("^gold B-PER, predicted O:"))
    wanted = view.where(word="e", match="contains", gold="B-PER", predicted="O")
    shows_errors(screen, wanted)
    file = download(screen, "Export CSV")
    with file.path().open(encoding="utf-8-sig") as lines:
        got = [(row["word"], row["gold"], row["predicted"], int(row["count"])) for row in csv.DictReader(lines)]
    assert got == rows(wanted.confusions(), "word", "gold", "predicted", "count") and len(got) > 10
    assert file.path().read_bytes() == (folder / "exports" / file.suggested_filename).read_bytes()
    screen.click("Remove filter gold")
    shows_errors(screen, view.where(word="e", match="contains", predicted="O"))


def test_fits_the_window_and_hides_its_static_summary(screen):
    box = screen.bench.bounding_box()
    assert box["y"] + box["height"] < 880 and box["x"] + box["width"] < 1400
    expect(screen.page.locator(".nerlab-static")).to_have_count(1)
    expect(screen.page.locator(".nerlab-static")).to_be_hidden()


def test_ways_of_matching_and_empty_states(screen, view):
    screen.choose("How the word is matched", "regex")
    screen.type("^(a")
    expect(screen.bench.get_by_role("alert")).to_contain_text("not a regular expression")
    screen.type("^(a|b)")
    shows_errors(screen, view.where(word="^(a|b)", match="regex"))
    screen.click("Match case", "checkbox")
    shows_errors(screen, view.where(word="^(a|b)", match="regex", match_case=True))
    screen.click("Match case", "checkbox")
    screen.type("zzz")
    expect(screen.panel("Confusions")).to_contain_text("No errors match")
    expect(screen.panel("Training evidence")).to_contain_text("Never seen in training")


def test_sorting_paging_and_grouping(screen, view):
    words, first = sorted(view.confusions().word, key=str.lower), screen.panel("Confusions").locator("tbody th").first
    screen.click("Word", within="Confusions")
    expect(first).to_have_text(words[0])
    screen.click("Next rows")
    expect(first).to_have_text(words[10])
    screen.click("Previous rows")
    expect(first).to_have_text(words[0])
    screen.click("Count", within="Confusions")
    screen.choose("Group confusions", "shape")
    expect(first).to_have_text(view.confusions("shape")["shape"][0])
    screen.choose("Group confusions", "word")
    screen.click("Entities")
    expect(first).to_have_text(view.confusions("mention").mention[0])
    screen.click("Types")
    shows_errors(screen, view, "types")
    screen.choose("Test set", "dev")
    shows_errors(screen, view.where(test_set="dev"), "types")
    screen.choose("Test set", "test")


def test_from_a_row_to_its_sentences_and_its_evidence(screen, view, demo):
    top = next(row for row in view.confusions().itertuples() if len(demo.evidence(row.word)))
    lines = screen.panel("Concordance")
    screen.click("Next lines")
    expect(lines).to_contain_text("9–16 of")
    screen.type(top.word)
    screen.panel("Confusions").locator("tbody tr").first.click()
    expect(lines.locator(".hit .words")).to_have_text([top.word.lower()] * top.count)
    screen.click("Correct uses too", "checkbox")
    expect(lines).to_contain_text(f"of {top.count + len(view.where(word=top.word, errors=False).tokens())} lines")
    expect(lines).to_contain_text("✓ correct")
    screen.click("Correct uses too", "checkbox")
    screen.click("Casings")
    expect(lines.locator(".passage .is-hit .words")).to_have_text([top.word, top.word.lower(), top.word.upper()])
    screen.click("Context")
    assert lines.locator(".passage .ends").count() > 1
    screen.panel("Training evidence").locator("tbody tr").first.click()
    expect(lines).to_contain_text(f"of {demo.evidence(top.word)['count'][0]} line")
    expect(lines).to_contain_text("Training sentences")


def test_everything_on_the_overview_opens_its_errors(screen, view, demo):
    screen.tab("Overview")
    screen.choose("Scores by", "type")
    expect(screen.panel("Scores")).to_contain_text(f"{100 * view.scores('type').precision[0]:.2f}")
    screen.choose("Scores by", "system")
    screen.choose("Break down by", "shape")
    expect(screen.panel("Breakdown")).to_contain_text("UPPER")
    screen.choose("Break down by", "known")
    screen.click("Entity tokens only", "checkbox")
    screen.click(re.compile("^unknown"), within="Breakdown")
    shows_errors(screen, view.where(known="unknown", gold=["PER", "LOC", "ORG", "MISC"]))
    screen.click("Clear all")
    screen.tab("Overview")
    screen.choose("Budget by", "type")
    screen.click(re.compile("^ORG:"), within="Budget")
    shows_errors(screen, view.where(type="ORG"), "entities")
    screen.click("Clear all")
    screen.tab("Overview")
    screen.bench.get_by_title("Errors of bilstm-augment on upper text").click()
    shows_errors(screen, demo.where(strategy="augment", variant="upper"), "entities")


def test_the_sliders_move_the_recommendation(screen, demo):
    screen.tab("Overview")
    screen.bench.get_by_label("Share of lower text").fill("100")
    best = demo.grid()["lower"]
    expect(screen.panel("Recommendation").locator("tbody tr").first).to_contain_text(f"{100 * best.max():.2f}")
    expect(screen.bench.get_by_label("Share of upper text")).to_have_value("0")
    screen.click(best.idxmax(), within="Recommendation")
    shows_errors(screen, demo.where(system=best.idxmax(), variant="lower"))


def test_compare(screen, demo):
    screen.choose("System", "bilstm-truecase")
    screen.choose("Against", "bilstm-baseline")
    screen.tab("Compare")
    overall = demo.where(variant="lower").compare("truecase", "baseline").iloc[0]
    expect(screen.bench.locator(".verdict b")).to_have_text(f"{100 * overall.difference:+.2f}")
    screen.click("broken", within="Difference")
    expect(screen.panel("Concordance")).to_contain_text(f"of {overall.broken} lines")
    expect(screen.bench.locator(".lanes").first).to_contain_text("bilstm-truecasebilstm-baseline")
    screen.choose("Variant of the second system", "original")
    across = demo.compare({"strategy": "truecase", "variant": "lower"}, {"strategy": "baseline", "variant": "original"})
    expect(screen.bench.locator(".verdict b")).to_have_text(f"{100 * across.difference[0]:+.2f}")
    screen.choose("Variant of the second system", "lower")
    screen.choose("Compare by", "known")
    screen.click(re.compile("^unknown:"), within="Difference by slice")
    screen.click("with case wrong")
    shows_errors(screen, demo.where(strategy="truecase", variant="lower", known="unknown", truecaser="case wrong"))


def test_try_it_loads_models_only_when_asked(screen):
    screen.tab("Try it")
    expect(screen.panel("Try it")).to_contain_text("Model files can run code")
    expect(screen.bench.locator(".tagged")).to_have_count(0)
    screen.click("Load the models")
    screen.click("Raging Waters")
    expect(screen.bench.locator(".tagged td", has_text=re.compile("raging", re.I))).to_have_count(12)
    screen.bench.get_by_label("Sentence to tag").fill("She flew to London <b>today</b>.")
    screen.page.keyboard.press("Enter")
    expect(screen.bench.locator(".tagged td").first.locator(".segment", has_text="London")).to_have_text("LondonLOC")


def test_the_keyboard_alone(screen, view):
    keyboard = screen.page.keyboard
    screen.bench.get_by_role("tab", name="Errors").focus()
    keyboard.press("ArrowRight")
    expect(screen.bench.get_by_role("tab", name="Compare")).to_be_focused()
    # In JupyterLab's command mode these letters would delete the cell.
    keyboard.type("dd/dd")
    shows_errors(screen, view.where(word="dd", match="contains"))
    screen.type("")
    cell = screen.bench.get_by_role("button", name=re.compile("^gold B-LOC, predicted O:"))
    cell.focus()
    keyboard.press("Enter")
    shows_errors(screen, view.where(gold="B-LOC", predicted="O"))
    expect(cell).to_be_focused()


def test_copying_and_saving(screen):
    screen.type("ab")
    screen.click("Copy as code")
    code = "run.where(system='bilstm-baseline', variant='lower', word='ab', match='contains')"
    assert screen.page.evaluate("navigator.clipboard.readText()") == code
    assert download(screen, "Save", "Chart, SVG", within="Heat map").path().read_text().startswith("<svg")
    assert "\\toprule" in download(screen, "Save", "LaTeX", within="Confusions").path().read_text()


def test_a_second_workbench_is_independent(screen, view):
    cell = screen.page.locator(".jp-CodeCell .cm-content", has_text="bench.selection")
    cell.fill("nerlab.Workbench(run, tab='errors', word='zzz')")
    screen.page.keyboard.press("Control+Enter")
    second = screen.page.locator(".nerlab-live").nth(1)
    expect(second.locator(".count b")).to_have_text("0", timeout=30_000)
    second.get_by_label("Filter by word").fill("a")
    expect(second.get_by_role("button", name=re.compile("^gold ")).first).to_be_visible()
    shows_errors(screen, view)
