"""`Run`, the object that users hold: a store, a filter, and the analyses. It never trains or draws."""

from pathlib import Path

from nerlab.messages import NerlabError
from nerlab.paths import PathLike
from nerlab.run.contents import ANNOTATOR, EXTERNAL, Contents, model_name
from nerlab.run.gold import GoldTables
from nerlab.run.predictions import PredictionTables
from nerlab.run.review import Review
from nerlab.store.folder import Store

__all__ = ["ANNOTATOR", "EXTERNAL", "TABLES", "Run", "model_name", "open_run"]

TABLES = (
    *("scores", "means", "tokens", "entities", "confusions", "matrix", "breakdown", "budget"),
    *("compare", "changes", "evidence", "recommendation", "truecaser", "probabilities", "difficult_words"),
    *("inconsistencies", "drift", "occurrences", "annotators", "agreement", "suspects"),
    *("verdicts", "rescored", "corrected_corpus"),
)


class Run(PredictionTables, GoldTables, Review):
    """A run, or a view of one. Each of its tables is also a name for `nerlab table`."""


def open_run(path: PathLike) -> Run:
    """Open the run in a folder. Its files are read as they are needed, and no model is loaded."""
    contents = Contents(Store.open(Path(path).expanduser().absolute()))
    if not contents.keys:
        raise NerlabError(f"{path}: the run has no results yet; repeat the command that started it")
    return Run(contents)
