"""Runs a notebook from the top in a copy of the repository. As a script, it refreshes the committed outputs."""

import shutil
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
WIDGET = "application/vnd.jupyter.widget-view+json"


def executed(file, scratch):
    """With only the outputs that mean something without a kernel."""
    shutil.copytree(ROOT / "data", scratch / "data")
    (scratch / "notebooks").mkdir()
    notebook = nbformat.read(file, as_version=4)
    NotebookClient(notebook, store_widget_state=False, record_timing=False).execute(cwd=scratch / "notebooks")
    notebook.metadata.language_info = {"name": "python"}
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = [output for output in cell.outputs if "data" in output and WIDGET not in output.data]
    return notebook


if __name__ == "__main__":
    for file in NOTEBOOKS:
        with tempfile.TemporaryDirectory() as scratch:
            nbformat.write(executed(file, Path(scratch)), file)
