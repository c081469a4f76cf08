import nbformat
import pytest
from notebook_runner import NOTEBOOKS, executed


def shown(notebook):
    return [[sorted(output.data) for output in cell.get("outputs", [])] for cell in notebook.cells]


@pytest.mark.parametrize("file", NOTEBOOKS, ids=lambda file: file.stem)
def test_runs_from_the_top_and_is_committed_with_static_outputs(file, tmp_path, demo):
    committed = nbformat.read(file, as_version=4)
    assert shown(executed(file, tmp_path)) == shown(committed)
    assert [["image/png", "text/plain"]] in shown(committed)
