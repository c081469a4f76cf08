"""Vega without a network: charts as images, and the script that draws them in a page."""

from importlib.metadata import version
from typing import Any

import vl_convert
from filelock import FileLock

from nerlab.messages import check_choice
from nerlab.paths import cache_folder
from nerlab.store.atomic import replacing

PNG_SCALE = 2


def image(spec: dict[str, Any], format: str) -> bytes:
    check_choice("chart format", format, ("svg", "png"))
    if format == "png":
        return vl_convert.vegalite_to_png(spec, scale=PNG_SCALE)
    return vl_convert.vegalite_to_svg(spec).encode()


def vega_script() -> bytes:
    """Sets `window.vegaEmbed`. Kept on disk, since bundling takes over a second."""
    file = cache_folder("vega") / f"{version('vl-convert-python')}.js"
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            with replacing(file) as temporary:
                temporary.write_bytes(vl_convert.javascript_bundle(None).encode())  # type: ignore[arg-type]
    return file.read_bytes()
