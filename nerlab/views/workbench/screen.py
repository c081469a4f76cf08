"""A scene as one page: the header, the open tab, and the rows of its charts."""

import json
from collections.abc import Callable
from typing import Any

from nerlab.analysis.filters import listed
from nerlab.messages import NerlabError, listing
from nerlab.views import pages
from nerlab.views.workbench.comparison import comparison
from nerlab.views.workbench.errors import errors
from nerlab.views.workbench.overview import overview
from nerlab.views.workbench.review import review
from nerlab.views.workbench.scene import Scene, Tab
from nerlab.views.workbench.trying import trying

TABS: dict[str, tuple[str, Callable[[Scene], Tab]]] = {
    "overview": ("Overview", overview),
    "errors": ("Errors", errors),
    "compare": ("Compare", comparison),
    "review": ("Gold review", review),
    "try": ("Try it", trying),
}


def screen(scene: Scene, status: str) -> dict[str, Any]:
    """A refusal, such as a half-typed regular expression, takes the tab's place and leaves the header working."""
    try:
        tab, problem = TABS[scene.state.tab][1](scene), None
        filtered = {
            "counts_of_errors": scene.error_counts(),
            "code": scene.selection.as_code(),
            "left_out": scene.selection.depends_on_predictions,
        }
        context = tab.context | filtered | {"colours": scene.colours}
    except NerlabError as error:
        tab, problem, context = Tab({}), str(error), {}
    html = pages.render(
        "workbench.html",
        **context,
        problem=problem,
        status=status,
        state=scene.state,
        level=scene.level,
        task=scene.run.task,
        metric=scene.run.metric,
        tabs={name: title for name, (title, _) in TABS.items()},
        choices=_choices(scene),
        chips={name: listing(listed(wanted), 3) for name, wanted in scene.state.chips.items()},
    )
    # As text, which the layers between kernel and browser pass on without walking through it.
    return {"html": html, "charts": json.dumps(tab.charts)}


def _choices(scene: Scene) -> dict[str, list[Any]]:
    state = scene.state
    return {
        "test_set": scene.options("test_set"),
        "system": scene.options("system", test_set=state.test_set),
        "variant": scene.options("variant", test_set=state.test_set, system=state.system),
        "seed": scene.options("seed", test_set=state.test_set, system=state.system, variant=state.variant),
        "against_variant": scene.options("variant", test_set=state.test_set, system=state.against),
    }
