"""The demo: the real tagger on the bundled sample, with no download."""

import hashlib
import json

from nerlab.casing.strategies import DEFAULT_STRATEGIES
from nerlab.casing.variants import DEFAULT_VARIANTS
from nerlab.experiment.training import train
from nerlab.paths import PathLike, bundled, cache_folder, fingerprint
from nerlab.run import Run, open_run
from nerlab.store.writer import existing_run
from nerlab.taggers.families import Model

SAMPLE = bundled("data/sample")
_MODEL = Model("bilstm", vectors="none", epochs=10, hidden_size=64, batch_tokens=250, learning_rate=0.015, dropout=0.2)


def demo(out: PathLike | None = None) -> Run:
    """The four strategies on the sample corpus. Trains once, into the user's cache or `out`, then opens at once."""
    if out is None:
        recipe = json.dumps([fingerprint(SAMPLE), _MODEL.stored_settings("en")])
        out = cache_folder("demo") / hashlib.sha256(recipe.encode()).hexdigest()[:8] / "demo"
        # Each cell is there for test and for dev.
        if (run := existing_run(out)) and len(run.cells) >= 2 * len(DEFAULT_STRATEGIES) * len(DEFAULT_VARIANTS):
            return open_run(out)
    return train(SAMPLE, out, models=_MODEL)
