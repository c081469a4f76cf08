"""nerlab: an error-analysis workbench for sequence taggers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nerlab.analysis.lists import score
    from nerlab.corpus.load import load_corpus
    from nerlab.experiment.collecting import collect
    from nerlab.experiment.demo import demo
    from nerlab.experiment.evaluating import evaluate
    from nerlab.experiment.training import train
    from nerlab.messages import NerlabError
    from nerlab.run import Run, open_run
    from nerlab.taggers.families import Model
    from nerlab.views.charts import chart
    from nerlab.views.export import export
    from nerlab.views.report import report
    from nerlab.views.workbench import Workbench

# Imported on first use, so that the command line starts at once.
_HOMES = {
    "Model": "taggers.families",
    "NerlabError": "messages",
    "Run": "run",
    "Workbench": "views.workbench",
    "chart": "views.charts",
    "collect": "experiment.collecting",
    "demo": "experiment.demo",
    "evaluate": "experiment.evaluating",
    "export": "views.export",
    "load_corpus": "corpus.load",
    "open_run": "run",
    "report": "views.report",
    "score": "analysis.lists",
    "train": "experiment.training",
}
__all__ = [
    "Model",
    "NerlabError",
    "Run",
    "Workbench",
    "chart",
    "collect",
    "demo",
    "evaluate",
    "export",
    "load_corpus",
    "open_run",
    "report",
    "score",
    "train",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nerlab' has no attribute {name!r}")
    return getattr(import_module(f"nerlab.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
