"""The workbench widget. The kernel holds the state and renders the page; the browser only shows it and reports back."""

from __future__ import annotations

import re
import traceback
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

import altair as alt
import anywidget
import traitlets
from IPython.display import display

from nerlab.analysis.cell import Key
from nerlab.analysis.filters import MATCHES
from nerlab.messages import NerlabError, check_choice, counted
from nerlab.paths import PathLike, numbered
from nerlab.run import Run, open_run
from nerlab.views import pages
from nerlab.views.charts import chart
from nerlab.views.charts.drawings import DRAWINGS, styled
from nerlab.views.export import render, save
from nerlab.views.figures import records
from nerlab.views.images import vega_script
from nerlab.views.workbench.desk import Desk, Step
from nerlab.views.workbench.errors import confusions
from nerlab.views.workbench.scene import Scene
from nerlab.views.workbench.screen import TABS, screen
from nerlab.views.workbench.state import State

_LIVE_CHARTS = ("budget", "curves", "heat", "forest")


class Workbench(anywidget.AnyWidget):
    """The error-analysis screen for a run, a view of one, or a run's folder.

    The keywords set what it shows first: `tab`, `level`, `against`, and any condition of `Run.where`.
    Exports are downloaded, and saved in the folder `exports` too.
    """

    _esm = pages.asset("workbench.js")
    _css = pages.asset("page.css") + pages.asset("workbench.css")
    _screen = traitlets.Dict().tag(sync=True)
    _specs = traitlets.Dict().tag(sync=True)

    def __init__(self, run: Run | PathLike, *, exports: PathLike = "exports", **shown: Any) -> None:
        self._run = run if isinstance(run, Run) else open_run(run)
        self._exports, self._serial = Path(exports).expanduser().absolute(), count()
        self._state, self._steps = _first_state(self._run, shown), list[Step]()
        self._pin_suspect()
        # Drawn once unseen, so that a tab's first opening is as quick as its second. The review's queue costs too much.
        for tab in TABS.keys() - {"review", self._state.tab}:
            screen(Scene(self._run, replace(self._state, tab=tab)), "")
        super().__init__(_specs=_live_specs(self._run.metric), _screen=self._page())
        self.on_msg(self._receive)

    @property
    def selection(self) -> Run:
        """What the screen shows, as a view of the run."""
        return self._scene.selection

    @property
    def _scene(self) -> Scene:
        return Scene(self._run, self._state)

    def __repr__(self) -> str:
        return f"<Workbench of {self._run.path.name!r}: run this cell for the live screen>"

    def _ipython_display_(self) -> None:
        # The summary is an output of its own, so that it shows wherever the widget cannot. The live widget hides it.
        widget, _ = self._repr_mimebundle_() or ({}, {})
        scene, style = self._scene, pages.asset("page.css")
        context = {
            "grid": pages.score_grid(scene.table(scene.all_systems, "means")),
            "metric": self._run.metric,
            "key": scene.key,
        }
        rows = records(scene.selection.breakdown(on=scene.level))
        display(widget, raw=True)
        display({"text/html": pages.render("static.html", **context, rows=rows, style=style)}, raw=True)

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if message.get("vega"):
            self.send({"vega": True}, [vega_script()])
            return
        before = self._state
        try:
            said = [*map(self._apply, message["patches"]), *(self._export(**export) for export in message["exports"])]
            self._screen = self._page(said[-1] if said else "")
        except NerlabError as error:
            self._screen = self._page(str(error))
        except Exception as error:
            # The browser waits for an answer, and nobody sees a widget's traceback unless the page points to it.
            traceback.print_exc()
            self._state = before
            self._screen = self._page(f"That failed: {error!r}. The log console has the details.")

    def _apply(self, patch: dict[str, Any]) -> str:
        said = ""
        if "act" in patch:
            patch, said = Desk(self._scene).act(patch["act"], self._steps) if self._state.tab == "review" else ({}, "")
        self._state = self._state.patched(patch).settled(self._run.reachable)
        self._pin_suspect()
        return said

    def _pin_suspect(self) -> None:
        """A key must judge the suspect on show, whatever another notebook has judged since."""
        if self._state.tab == "review" and self._state.suspect < 0:
            with suppress(NerlabError):  # the page will say it
                self._state = replace(self._state, suspect=Desk(self._scene).number)

    def _page(self, status: str = "") -> dict[str, Any]:
        return screen(self._scene, status) | {"serial": next(self._serial)}

    def _export(self, table: str, format: str) -> str:
        """Sends the file to the browser, saves it under a name that is free, and says so."""
        scene = self._scene
        try:
            rows = confusions(scene) if table == "confusions" else TABS[scene.state.tab][1](scene).tables[table]()
            contents = render(chart(rows) if format in ("svg", "png") else rows, format)
        except NerlabError as error:
            return str(error)
        parts = [table, scene.key.system, scene.key.variant, scene.state.word.strip()[:30]]
        if scene.state.tab == "review" and table != "confusions":
            parts = [table, scene.key.test_set]
        stem = re.sub(r"[^\w.]+", "-", "-".join(parts))[:60].strip("-.")
        file = next(file for file in numbered(self._exports, stem, format) if not file.exists())
        self.send({"download": file.name}, [contents])
        try:
            save(contents, file)
        except NerlabError as error:
            return f"Downloaded, but not saved: {error}"
        return f"Downloaded {counted(len(rows), 'row')}, and saved as {file.parent.name}/{file.name}"


def _first_state(run: Run, shown: dict[str, Any]) -> State:
    own = {name: shown.pop(name) for name in ("tab", "level", "against", "match", "match_case") if name in shown}
    check_choice("tab", own.get("tab", "overview"), TABS)
    check_choice("level", own.get("level", "tokens"), ("tokens", "types", "entities"))
    check_choice("match", own.get("match", "exact"), MATCHES)
    key = run.where(**shown).keys[0]
    if "against" in own:
        check_choice("system", own["against"], run.where(test_set=key.test_set).systems)
    if not isinstance(word := shown.pop("word", ""), str):
        raise NerlabError("the word box takes one word; for several, give run.where(word=[...]) as the run")
    place = {name: getattr(key, name) for name in ("test_set", "system", "variant", "seed")}
    chips = {name: wanted for name, wanted in shown.items() if name not in Key._fields}
    return State().patched(own | place | {"word": word, "chips": chips}).settled(run.reachable)


@cache
def _live_specs(metric: str) -> dict[str, Any]:
    fit = alt.AutoSizeParams(type="fit", contains="padding", resize=True)
    drawings = {kind: styled(DRAWINGS[kind](alt.NamedData("rows"), metric)) for kind in _LIVE_CHARTS}
    sized = {"width": 300, "height": 200, "autosize": fit, "background": "transparent", "padding": 3}
    return {kind: drawing.properties(**sized).to_dict() for kind, drawing in drawings.items()}
