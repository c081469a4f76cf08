import pytest
from builders import columns, write
from jupyterlab_driver import Screen, serving
from playwright.sync_api import expect

import nerlab

WORDS = [
    "<script>window.ran=1</script>",
    "<img\xa0src=x\xa0onerror=window.ran=1>",
    "$x^2$",
    "{{7*7}}",
    '"><i>é',
    "<!--",
]
SYSTEM = "<u>mine</u>"


@pytest.fixture
def run(tmp_path):
    file = write(
        tmp_path / "a.tsv", "".join(f"{word}\tB-<b>\tO\n" for word in WORDS) + "\n" + columns("Ada/B-X/B-X left")
    )
    return nerlab.collect(file, tmp_path / "it's a run", system=SYSTEM)


def test_in_the_workbench(browser, run, tmp_path):
    with serving(run.path, tmp_path) as address:
        screen = Screen(browser, address)
        expect(screen.panel("Scores")).to_contain_text(SYSTEM)
        screen.tab("Errors")
        expect(screen.panel("Confusions").locator("tbody th")).to_have_text(WORDS)
        expect(screen.bench.locator(".hit .words")).to_have_text(WORDS)
        screen.bench.get_by_role("button", name="gold B-<b>").hover()
        expect(screen.page.locator("#vg-tooltip-element")).to_contain_text("B-<b>")
        screen.type('"><i>')
        expect(screen.bench.locator(".count b")).to_have_text("1")
        assert (screen.page.evaluate("window.ran"), screen.outside, screen.faults) == (None, [], [])
        screen.page.close()


def test_in_the_report_which_is_searchable_offline(browser, run, tmp_path):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address := nerlab.report(run, tmp_path / "report.html").as_uri())
    expect(page.locator("#errors mark")).to_have_text(WORDS)
    page.get_by_label("Search the errors").fill("SCRIPT missed")
    expect(page.locator("#errors mark")).to_have_text(WORDS[:1])
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [True] * 3
    assert (page.evaluate("window.ran"), requests) == (None, [address])
