"""Everything that the screen remembers, and how a click or a keystroke changes it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from nerlab.analysis.cell import Key
from nerlab.run.mixes import USUAL_MIX

# A change to one of these makes other tables, in which the old page and row mean nothing.
_FILTER = {"test_set", "system", "variant", "seed", "level", "word", "match", "match_case", "chips", "group"}
_LINES = {
    *_FILTER,
    "tab",
    "against",
    "against_variant",
    "row",
    "correct",
    "change",
    "evidence",
    "suspect",
    "in_training",
}
_QUEUE = {"test_set", "word", "match", "match_case", "chips"}


@dataclass(frozen=True)
class State:
    tab: str = "overview"
    # The filter. `chips` are further conditions for `Run.where`.
    test_set: str = ""
    system: str = ""
    variant: str = ""
    seed: int = 0
    level: str = "tokens"
    word: str = ""
    match: str = "contains"
    match_case: bool = False
    chips: Mapping[str, Any] = field(default_factory=dict)
    # Overview
    scores: str = "system"
    breakdown: str = "known"
    entity_tokens: bool = False
    budget: str = ""
    mix: Mapping[str, int] = field(default_factory=lambda: {v: s for v, s in USUAL_MIX.items() if v != "original"})
    # Errors. `row` and `evidence` pick the concordance's lines and leave the filter as it is.
    group: str = "word"
    sort: str = "count"
    descending: bool = True
    page: int = 0
    row: Sequence[str] = ()
    evidence: Sequence[str] = ()
    correct: bool = False
    # Compare
    against: str = ""
    against_variant: str = ""
    forest: str = "type"
    change: str = "fixed"
    # The concordance. `opened` is a line's first token and what it shows more of.
    lines_page: int = 0
    opened: Sequence[Any] = ()
    # Gold review. `suspect` is a place in the queue, or -1; `draft` has the edits to its suggestion.
    suspect: int = -1
    draft: Mapping[str, Any] = field(default_factory=dict)
    in_training: bool = False
    # Try it
    sentence: str = ""
    models_allowed: bool = False

    def patched(self, patch: Mapping[str, Any]) -> State:
        """A dict in `patch` is merged into the one held, and an empty value there removes its key."""
        changes = dict(patch)
        for name in {"chips", "mix", "draft"} & changes.keys():
            merged = {**getattr(self, name), **changes[name]}
            changes[name] = {key: value for key, value in merged.items() if value not in (None, "")}
        if "mix" in patch:
            changes["mix"] = _within_whole(changes["mix"], first=patch["mix"])
        changes |= {f.name: int(changes[f.name]) for f in fields(self) if f.type == "int" and f.name in changes}
        resets: dict[str, Any] = {}
        if _FILTER & patch.keys():
            resets |= {"page": 0, "row": ()}
        if {*_FILTER, "row", "sort", "descending", "page", "correct"} & patch.keys():
            resets |= {"evidence": ()}
        if {"sort", "descending"} & patch.keys():
            resets |= {"page": 0}
        if {"system", "against"} & patch.keys():
            resets |= {"against_variant": ""}
        if patch.get("system") == self.against:
            resets |= {"against": self.system}
        if _QUEUE & patch.keys():
            resets |= {"suspect": -1}
        if {*_QUEUE, "suspect"} & patch.keys():
            resets |= {"draft": {}}
        if _LINES & patch.keys():
            resets |= {"lines_page": 0, "opened": ()}
        return replace(self, **resets | changes)

    def settled(self, keys: Sequence[Key]) -> State:
        """With a cell that the run has, and another to compare it with where there is one."""
        chosen: dict[str, Any] = {}
        for name in ("test_set", "system", "variant", "seed"):
            options = [getattr(key, name) for key in matching(keys, **chosen)]
            chosen[name] = getattr(self, name) if getattr(self, name) in options else options[0]
        others = [
            (key.system, key.variant)
            for key in matching(keys, test_set=chosen["test_set"])
            if (key.system, key.variant) != (chosen["system"], chosen["variant"])
        ]
        wanted = self.against_variant or chosen["variant"]
        # Another system in the same variant is the usual thing to compare with.
        against, variant = min(others, key=lambda o: (o[0] != self.against, o[1] != wanted), default=("", ""))
        return replace(self, **chosen, against=against, against_variant="" if variant == chosen["variant"] else variant)


def matching(keys: Sequence[Key], **wanted: Any) -> list[Key]:
    return [key for key in keys if all(getattr(key, name) == value for name, value in wanted.items())]


def _within_whole(shares: Mapping[str, Any], first: Mapping[str, Any]) -> dict[str, int]:
    """The sliders that were not moved give way, so that the shares stay within 100."""
    left, fitted = 100, {}
    for variant in sorted(shares, key=lambda variant: variant not in first):
        fitted[variant] = min(int(shares[variant]), left)
        left -= fitted[variant]
    return fitted
