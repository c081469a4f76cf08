"""Milliseconds from a keystroke or click to the repaint, in JupyterLab and Chromium.

python benchmarks/screen.py CONLL2003_FOLDER
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from measure import prepare

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from jupyterlab_driver import Screen, chromium, serving

INPUTS = ("sample", "conll", "tenfold", "12x250000")
# From the event's own time stamp to the first moment after the frame that shows the answer.
STOPWATCH = """(root) => {
  let started;
  for (const type of ["keydown", "click", "input"]) root.addEventListener(type, (e) => (started ??= e.timeStamp), true);
  window.times = [];
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(() => {
    window.times.push(performance.now() - started);
    started = undefined;
  }))).observe(root, { attributeFilter: ["data-serial"] });
}"""


def main(conll: str) -> None:
    for input_name in INPUTS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = prepare(input_name, conll, Path(scratch))
            with serving(folder / "run", folder) as address, chromium() as browser:
                times = measure(Screen(browser, address))
        print(f"\n{input_name:32}{'first':>7}{'median':>8}{'worst':>7}")
        for name, (first, *later) in times.items():
            print(f"{name:32}{first:7.0f}{median(later):8.0f}{max(later):7.0f}", flush=True)


def measure(screen: Screen) -> dict[str, list[float]]:
    screen.bench.evaluate(STOPWATCH)
    screen.page.wait_for_timeout(3000)
    times = defaultdict(list)
    for word in ("bake", "dilo", "mure", "sato"):
        for name, act in actions(screen, word):
            done = screen.page.evaluate("window.times.length")
            act()
            screen.page.wait_for_function(f"window.times.length > {done}", polling=250)
            times[name].append(screen.page.evaluate("window.times.at(-1)"))
    return times


def actions(screen: Screen, word: str) -> Iterator[tuple[str, Callable[[], object]]]:
    # A finger holds the button for about 80 ms; the clock starts when it lets go.
    def click(selector: str) -> Callable[[], object]:
        return partial(screen.bench.locator(selector).first.click, delay=80)

    def patch(start: str) -> Callable[[], object]:
        return click(f"button[data-set^='{{{start}']")

    box = screen.bench.locator("[data-state=word]")
    for tab in ("errors", "compare", "overview", "review"):
        yield f"open {tab}", click(f"[role=tab][data-set*={tab}]")
        for key in (*word, *["Backspace"] * len(word)):
            yield f"keystroke on {tab}", partial(box.press, key)
        if tab == "review":
            for key in "gmj":
                yield "verdict or next suspect", partial(screen.bench.press, key)
        if tab == "errors":
            for _ in range(2):
                yield "heat map cell", click("[data-chart=heat] [tabindex='0']")
            yield "table row", click(".confusions tbody tr")
            yield "next page", click("[aria-label='Next rows']")
            yield "sort", patch('"sort": "word"')
            yield "sort", patch('"sort": "count"')
            for _ in range(2):
                yield "correct uses", click("[data-state=correct]")
            yield "context", patch('"opened"')
            yield "entities or tokens", patch('"level": "entities"')
            yield "entities or tokens", patch('"level": "tokens"')


if __name__ == "__main__":
    main(sys.argv[1])
