"""A run's scores as a few lines of text."""

import pandas as pd

from nerlab.messages import counted, listing
from nerlab.run import ANNOTATOR, Run
from nerlab.views.export import render


def summary(run: Run) -> str:
    """For each test set but dev and train: the grid of systems and variants or, with one variant, its counts."""
    parts = []
    for test_set in [name for name in run.test_sets if name not in ("dev", "train")] or run.test_sets:
        view = run.where(test_set=test_set)
        seeds = len(view.values_of("seed"))
        if view.values_of("model") == [ANNOTATOR] and len(view.systems) > 1:
            title, table = f"Annotators on {test_set}", view.annotators()
            table = table[["system", "sentences", "f1" if run.task == "span" else "accuracy", "agreement"]]
        elif len(view.values_of("variant")) > 1 or seeds > 1:
            mean = f", the mean of up to {counted(seeds, 'seed')}" if seeds > 1 else ""
            title, table = f"{view.metric} on {test_set}{mean}", view.grid()
        else:
            table = view.scores(intervals=False).drop(columns=["model", "strategy", "seed", "test_set", "variant"])
            title = f"Scores on {test_set}, {view.keys[0].variant} text"
            table = table.drop(columns=["sentences", "tokens", "correct_tokens"] if run.task == "span" else [])
        if reading := view.systems_with_context:
            title += f" (with document context: {listing(reading)})"
        parts.append(f"{title}\n{render(table, 'text').decode()}")
        if gains := _gains_from_difficult_words(view):
            parts.append(gains)
    return "\n".join(parts)


def _gains_from_difficult_words(view: Run) -> str:
    pairs = {key.system: key.system.replace("-difficult-", "-") for key in view.keys if key.model == "maxent"}
    tables = [view.compare(a, b, by=[]) for a, b in pairs.items() if a != b and b in pairs]
    if not tables:
        return ""
    table = pd.concat(tables)[["system", "against", "variant", "difference", "low", "high", "p"]]
    return f"What the features for difficult words gain, with a 95% interval\n{render(table, 'text').decode()}"
