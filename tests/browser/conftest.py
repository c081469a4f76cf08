import os

import pytest
from jupyterlab_driver import CHROMIUM, chromium


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH; install it for the browser tests")
    with chromium() as opened:
        yield opened
