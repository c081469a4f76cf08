from builders import rows, run_of
from jupyterlab_driver import Screen, serving
from playwright.sync_api import expect

import nerlab

SENTENCES = ["We flew to Rome/B-PER/B-LOC", "the/B-ORG/O <i>Times/I-ORG/O said", *["Ada/B-PER/B-PER left"] * 2]


def test_a_verdict_and_the_changed_score_survive_a_restart_of_the_kernel(browser, tmp_path):
    run = run_of(tmp_path, *SENTENCES, train=["Rome/B-LOC fell"] * 3)
    with serving(run.path, tmp_path) as address:
        screen = Screen(browser, address)
        page, scores = screen.page, screen.panel("Rescored").locator("tbody td")
        screen.tab("Gold review")
        expect(screen.panel("Suspect").locator(".is-hit .words")).to_have_text("Rome")
        expect(scores).to_have_text(["57.14", "57.14", "+0.00", "1"])

        # Faster than the screen answers: take the suggestion, doubt the next, take that back, then edit it.
        page.keyboard.type("guzslg")
        expect(screen.panel("Rescored")).to_contain_text("2 verdicts, 2 corrections")
        assert rows(run.verdicts(), "text", "label", "new_text") == [
            ("Rome", "LOC", "Rome"),
            ("the <i>Times", "LOC", "<i>Times"),
        ]
        page.keyboard.type("z")
        expect(screen.panel("Rescored")).to_contain_text("1 verdict, 1 correction")

        page.get_by_role("menuitem", name="Kernel").click()
        page.locator(".lm-Menu").get_by_text("Restart Kernel and Run All Cells").click()
        page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(screen.bench.get_by_role("tab", name="Overview", selected=True)).to_be_visible(timeout=60_000)
        screen.settle()
        screen.tab("Gold review")
        expect(screen.panel("Queue").locator("tbody td:last-child")).to_have_text(["gold", ""])
        expect(screen.panel("Suspect").locator(".is-hit .words")).to_have_text("the <i>Times")
        expect(scores).to_have_text(["57.14", "85.71", "+28.57", "1"])
        expect(screen.panel("Rescored")).to_contain_text("flatters the systems")

        with page.expect_download() as waited:
            screen.click("Export corrected corpus")
        assert nerlab.load_corpus(waited.value.path()).test.sentences()[0][1] == ["O", "O", "O", "B-LOC"]
        assert (screen.outside, screen.faults) == ([], [])
        page.close()
