"""Opens a run in JupyterLab, with the workbench already live."""

import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any

import nbformat
from jupyterlab.labapp import LabApp
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from nerlab.messages import NerlabError, notify
from nerlab.paths import bundled, numbered
from nerlab.run import Run

_TEMPLATE = bundled("notebooks/02-analysis.ipynb")


def launch(run: Run, port: int, browser: bool) -> None:
    """Serves the working folder on the loopback address, behind a token, until interrupted."""
    file, notebook = own_notebook(run, Path.cwd())
    settings = {
        "ServerApp.ip": "127.0.0.1",
        "ServerApp.port": port,
        "ServerApp.root_dir": Path.cwd(),
        "ServerApp.allow_root": True,
        "ServerApp.log_level": "ERROR",
        "ServerApp.open_browser": browser,
        "ServerApp.answer_yes": True,
        "KernelManager.transport_encryption": "auto",
        "LabApp.open_browser": browser,
        "LabApp.log_level": "ERROR",
        "LabApp.default_url": f"/lab/tree/{file.name}",
        "LabApp.extension_manager": "readonly",
    }
    # A kernel is started as `python`, which must be the one that has nerlab.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    server.web_app.settings["page_config_hook"] = _without_news
    notify(f"Opening {file.name} in JupyterLab; Ctrl-C stops it")
    server.io_loop.run_sync(lambda: _run_in_session(server, file, notebook))
    server.start()


def own_notebook(run: Run, folder: Path) -> tuple[Path, Any]:
    """The analysis notebook for `run`, and a file for it: a new one, or an earlier one that nobody has edited."""
    notebook = nbformat.read(_TEMPLATE, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if "sample-only" not in cell.metadata.get("tags", ())]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = cell.source.replace("nerlab.demo()", f"nerlab.open_run({str(run.path)!r})")
            cell.outputs, cell.execution_count = [], None
    # Folded, the first cell's code leaves the whole window to the workbench.
    notebook.cells[0].metadata["jupyter"] = {"source_hidden": True}
    notebook.metadata["nerlab"] = {"run": str(run.path), "sources": _digest(notebook)}
    stem = "analysis-" + re.sub(r"[^A-Za-z0-9_]+", "-", run.path.name).strip("-")
    for file in numbered(folder, stem, "ipynb"):
        if not file.exists() or _is_unedited(file, run):
            break
        notify(f"{file.name} is left as it is, since it was edited or shows another run")
    try:
        nbformat.write(notebook, file)
    except OSError as error:
        raise NerlabError(f"{file}: {error.strerror}; start nerlab lab in a folder that you can write to") from None
    return file, notebook


def _without_news(handler: object, page: dict[str, Any]) -> dict[str, Any]:
    # The invitation to Jupyter's news would cover a corner of the workbench.
    disabled = [*page.get("disabledExtensions", ()), "@jupyterlab/apputils-extension:announcements"]
    return page | {"disabledExtensions": disabled}


def _is_unedited(file: Path, run: Run) -> bool:
    try:
        notebook = nbformat.read(file, as_version=4)
    except (OSError, ValueError, nbformat.ValidationError):
        return False
    return notebook.metadata.get("nerlab") == {"run": str(run.path), "sources": _digest(notebook)}


def _digest(notebook: Any) -> str:
    # JupyterLab adds an empty cell when the last one is run.
    return hashlib.sha256(json.dumps([cell.source for cell in notebook.cells if cell.source]).encode()).hexdigest()


async def _run_in_session(server: Any, file: Path, notebook: Any) -> None:
    """Runs the cells in the kernel that the browser will attach to, so that their widgets are alive."""
    session = await server.session_manager.create_session(path=file.name, name=file.name, type="notebook")
    kernel = server.kernel_manager.get_kernel(session["kernel"]["id"])
    client = NotebookClient(notebook, km=kernel, store_widget_state=False, record_timing=False)
    await client.async_start_new_kernel_client()
    try:
        for number, cell in enumerate(notebook.cells):
            await client.async_execute_cell(cell, number, execution_count=client.code_cells_executed + 1)
    except CellExecutionError:
        notify("A cell of the notebook failed; its output says why")
    finally:
        if client.kc is not None:
            client.kc.stop_channels()
    # Only a signed notebook may show widgets.
    server.contents_manager.notary.sign(notebook)
    nbformat.write(notebook, file)
