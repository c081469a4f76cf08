"""`Run`, the object that users hold: a store, a filter, and the analyses. It never trains or draws."""

from nerlab.run.contents import EXTERNAL, model_name
from nerlab.run.tables import TABLES, Run, open_run

__all__ = ["EXTERNAL", "TABLES", "Run", "model_name", "open_run"]
