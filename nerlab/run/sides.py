"""Working out which cells a comparison sets against each other."""

from collections.abc import Mapping
from itertools import cycle
from typing import Any

from nerlab.analysis.cell import Key
from nerlab.messages import NerlabError, listing
from nerlab.run.view import View

Side = str | Mapping[str, Any] | View
_NAMING = ("system", "strategy", "variant", "model")


def paired_sides(view: View, a: Side, b: Side) -> list[tuple[list[Key], list[Key]]]:
    """Pairs of lists with a key for each seed. What neither side settles, such as the variant, is matched up."""
    ours, theirs = by_seed(_keys(view, a)), by_seed(_keys(view, b))
    varying = [
        field
        for field in ("model", "strategy", "variant")
        if all(len({getattr(keys[0], field) for keys in side}) > 1 for side in (ours, theirs))
    ]
    if {keys[0].system for keys in ours} == {keys[0].system for keys in theirs}:
        varying.append("system")
    # A side with one variant faces the same variant, if the other side has it among several.
    variants = [{keys[0].variant for keys in side} for side in (ours, theirs)]
    if variants[0] & variants[1] and "system" not in varying:
        varying.append("variant")
    pairs = [
        (first, second)
        for first in ours
        for second in theirs
        if all(getattr(first[0], field) == getattr(second[0], field) for field in ("test_set", *varying))
    ]
    if not pairs:
        raise NerlabError("the two sides share no test set and variant; choose others")
    return pairs


def paired_seeds(ours: list[Key], theirs: list[Key]) -> list[tuple[Key, Key]]:
    """Each of our seeds with one of theirs, in order; theirs repeat if they are fewer."""
    return list(zip(ours, cycle(theirs)))


def _keys(view: View, side: Side) -> list[Key]:
    if isinstance(side, View):
        if side.path != view.path or side.token_steps not in ([], view.token_steps):
            raise NerlabError("a side chooses cells of this run only; filter both with run.where(...).compare(a, b)")
        return side.keys
    if isinstance(side, Mapping):
        return _keys(view, view.where(**side))
    for field in _NAMING:
        if side in view.values_of(field):
            return view.where(**{field: side}).keys
    names = listing(view.systems + view.values_of("variant"), 30)
    raise NerlabError(f"no system, strategy or variant {side!r} here; choose from {names}")


def by_seed(keys: list[Key]) -> list[list[Key]]:
    groups: dict[Key, list[Key]] = {}
    for key in keys:
        groups.setdefault(key._replace(seed=None), []).append(key)
    return list(groups.values())


def over_seeds(keys: list[Key]) -> Key:
    return keys[0] if len(keys) == 1 else keys[0]._replace(seed=None)
