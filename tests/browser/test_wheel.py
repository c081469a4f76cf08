import subprocess
import sys
import zipfile

from builders import ROOT
from jupyterlab_driver import Screen, serving
from playwright.sync_api import expect


def test_the_wheel_runs_outside_the_checkout(browser, demo, tmp_path, monkeypatch):
    def python(*arguments, cwd=tmp_path):
        return subprocess.check_output([sys.executable, *arguments], cwd=cwd, text=True)

    python("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    monkeypatch.setenv("PYTHONPATH", str(site))
    assert python("-c", "from nerlab.experiment.demo import SAMPLE; print(SAMPLE)").startswith(str(site))
    assert {file.name for file in site.rglob("*.ipynb")} == {file.name for file in ROOT.glob("notebooks/*.ipynb")}

    assert "bilstm-augment" in python("-m", "nerlab", "demo")
    python("-m", "nerlab", "report", demo.path, "--system", "bilstm-augment", "--variant", "lower", "--out", "a.html")
    assert "--ink" in (tmp_path / "a.html").read_text()
    with serving(demo.path, tmp_path) as address:
        screen = Screen(browser, address)
        expect(screen.panel("Budget").locator("svg")).to_be_visible()
        screen.page.close()
