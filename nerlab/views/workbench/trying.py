"""The Try it tab: a typed sentence, as each trained system tags it in each casing."""

import re

from nerlab.casing.strategies import STRATEGIES
from nerlab.casing.variants import DEFAULT_VARIANTS
from nerlab.corpus.case import compose
from nerlab.views.concordance import Lanes
from nerlab.views.workbench.scene import Scene, Tab
from nerlab.views.workbench.state import matching

PRESETS = ("OHIO IS STUPID I HATE IT", "We spent all of Saturday at Raging Waters with Bill.")
MOST_WORDS = 200
# Abbreviations with full stops, numbers, clitics, words with inner hyphens, and any other sign alone.
_TOKEN = re.compile(
    r"(?:[^\W\d_]\.){2,}|\d+(?:[.,:]\d+)+|(?<=\w)['’](?:s|re|ve|ll|d|m)\b|[@#]?\w+(?:-\w+|['’](?!(?:s|re|ve|ll|d|m)\b)\w+)*|\S",
    re.I,
)


def trying(scene: Scene) -> Tab:
    state = scene.state
    keys = [key for key in matching(scene.run.reachable, test_set=state.test_set) if key.strategy in STRATEGIES]
    # Each system's first seed, unless it has the chosen one.
    systems = {key.system: key for key in reversed(keys)} | {key.system: key for key in matching(keys, seed=state.seed)}
    sentence = state.sentence.strip() or PRESETS[0]
    words, tagged = _TOKEN.findall(compose(sentence)), {}
    if state.models_allowed and len(words) <= MOST_WORDS:
        for system in dict.fromkeys(key.system for key in keys):
            cells = (scene.run.contents.tag(systems[system]._replace(variant=v), [words]) for v in DEFAULT_VARIANTS)
            lanes = (Lanes(cell.text, cell.gold.task, cell.given, [("predicted", cell.predicted)]) for cell in cells)
            tagged[system] = [each.segments(0, len(words), (0, 0), wrapping=True) for each in lanes]
    context = {"has_models": bool(keys), "presets": PRESETS, "sentence": sentence, "variants": DEFAULT_VARIANTS}
    return Tab(context | {"tagged": tagged, "most_words": MOST_WORDS})
