"""HTML from the templates. Everything that a template is given is escaped."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from nerlab.messages import counted
from nerlab.views import figures

TEMPLATES = Path(__file__).with_name("templates")
_COLOURS = 8

_environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters |= {
    "percent": figures.percent,
    "number": figures.count,
    "p_value": figures.p_value,
    "counted": counted,
    "printable": figures.printable,
    "json": json.dumps,
}


def render(template: str, **context: Any) -> str:
    return _environment.get_template(template).render(context)


def asset(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def colours(labels: Iterable[str]) -> dict[str, int]:
    """A place in the palette for each label. Colours repeat, so a label is always written too."""
    return {label: number % _COLOURS for number, label in enumerate(sorted(labels))}


def score_grid(means: pd.DataFrame) -> dict[str, Any]:
    """What the `grid` macro draws."""
    rows = figures.records(means)
    variants = list(dict.fromkeys(row["variant"] for row in rows))
    systems: dict[str, dict[str, Any]] = {}
    for row in rows:
        best = max(other["score"] for other in rows if other["variant"] == row["variant"])
        systems.setdefault(row["system"], {})[row["variant"]] = row | {"best": row["score"] == best}
    seeds = max(row["seeds"] for row in rows)
    with_context = {row["system"] for row in rows if row.get("document_context")}
    return {"variants": variants, "systems": systems, "seeds": seeds, "with_context": with_context}
