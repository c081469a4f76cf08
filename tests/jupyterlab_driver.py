"""Real JupyterLab in real Chromium, for the browser tests and the screen benchmark."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
# No name resolves, so neither the page nor the browser itself can reach past this machine.
OFFLINE = [
    "--disable-quic",
    "--disable-component-update",
    "--disable-sync",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@contextmanager
def serving(run, folder):
    """Starts `nerlab lab` in `folder` and yields the address that it prints."""
    private = {
        name: str(folder / ".jupyter" / name) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
    }
    command = [sys.executable, "-m", "nerlab", "lab", str(run), "--no-browser", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, env=os.environ | private, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[*OFFLINE, "--disable-gpu"])


class Screen:
    """A notebook's page. `outside` lists the requests that it tried to send elsewhere."""

    def __init__(self, browser, address):
        permissions = ["clipboard-read", "clipboard-write"]
        self.page = browser.new_context(viewport={"width": 1400, "height": 900}, permissions=permissions).new_page()
        self.outside, self.faults = [], []
        self.page.on("request", self._note)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.goto(address)
        self.bench = self.page.locator(".nerlab-live").first
        self.settle(timeout=90_000)

    def settle(self, timeout=60_000):
        self.bench.and_(self.page.locator("[aria-busy=false]")).wait_for(timeout=timeout)

    def click(self, name, role="button", within=None):
        (self.panel(within) if within else self.bench).get_by_role(role, name=name).first.click()
        self.settle()

    def tab(self, name):
        self.click(name, "tab")

    def choose(self, label, value):
        self.bench.get_by_role("combobox", name=label, exact=True).select_option(value)
        self.settle()

    def type(self, word):
        box = self.bench.get_by_label("Filter by word")
        box.clear()
        box.press_sequentially(word)
        self.settle()

    def panel(self, name):
        return self.bench.get_by_role("region", name=name, exact=True)

    def _note(self, request):
        if urlsplit(request.url).scheme.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            self.outside.append(request.url)
