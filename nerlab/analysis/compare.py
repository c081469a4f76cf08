"""Two systems, or two variants, on one test set. Each side is a list of cells, one for each seed."""

from collections.abc import Sequence

import numpy as np

from nerlab.analysis import statistics
from nerlab.analysis.cell import Cell, Columns, in_all, overlapping
from nerlab.analysis.frames import concat, take_rows
from nerlab.analysis.listings import exact_type, located
from nerlab.analysis.means import Counts, Select, means_of
from nerlab.analysis.outcomes import entities_of
from nerlab.analysis.scores import only, slice_names, span_members, unit_counts
from nerlab.analysis.slices import COMPARABLE, available
from nerlab.corpus.coded import Coded, Ints
from nerlab.corpus.spans import Spans
from nerlab.messages import check_choice

OVERALL = "overall"
CHANGES = ["fixed", "broken", "shared", "spurious removed", "spurious added", "spurious shared"]
_USUAL = ("type", "known", "mention_seen", "casing", "entity_length", "sentence_length")


def compare(a: Sequence[Cell], b: Sequence[Cell], select: Select, by: Sequence[str] | None) -> Columns:
    """`a` less `b`: overall, then for each slice, with Holm's correction over the slices."""
    by = [name for name in _USUAL if name in available(a[0])] if by is None else by
    for name in by:
        check_choice("slice to compare by", name, COMPARABLE)
    select = _where_all_labelled(select, [*a, *b])
    parts = [part for name in (None, *by) for part in _compare_slices(a, b, select, name)]
    columns = concat(parts)
    columns["p_holm"][1:] = statistics.holm(columns["p"][1:])
    same = np.zeros(len(columns["p"]), np.int8)
    return {
        **_against(b[0], len(same)),
        **columns,
        "seeds": same + np.int64(len(a)),
        "against_seeds": same + np.int64(len(b)),
        "resampled": Coded(same, [statistics.describe_units(a[0].gold)]),
    }


def changed_spans(a: Cell, b: Cell, select: Select) -> tuple[Spans, Coded]:
    """The gold spans that either side gets wrong and the predictions that touch no gold, each with its change."""
    spans, change = a.recall(("changes", b), lambda: _changed_spans(a, b))
    select = _where_all_labelled(select, [a, b])
    ours = overlapping(spans.start, spans.end, tokens := select(a))
    theirs = ours if select(b) is tokens else overlapping(spans.start, spans.end, select(b))
    chosen = np.where(change.is_value("spurious removed"), theirs, ours)
    return spans.take(chosen), change.take(chosen)


def _where_all_labelled(select: Select, cells: Sequence[Cell]) -> Select:
    shared = in_all(*(cell.labelled for cell in cells))
    return lambda cell: in_all(select(cell), shared)


def _changed_spans(a: Cell, b: Cell) -> tuple[Spans, Coded]:
    either = ~(a.found & b.found)
    ours, theirs = entities_of(a).spurious, entities_of(b).spurious
    shared, removed = ours.found_in(theirs), theirs.take(~theirs.found_in(ours))
    parts = [a.gold.spans.take(either), ours, removed]
    kinds = [np.select([a.found, b.found], [0, 1], 2)[either], np.where(shared, 5, 4), np.full(len(removed), 3)]
    start, end = np.concatenate([part.start for part in parts]), np.concatenate([part.end for part in parts])
    order = np.argsort(start, kind="stable")
    spans = Spans(start, end, Coded.concat([part.types for part in parts]))
    return spans.take(order), Coded(np.concatenate(kinds)[order], CHANGES)


def changes(a: Cell, b: Cell, select: Select) -> Columns:
    """`fixed` is a gold span that `a` has right and `b` has not."""
    spans, change = changed_spans(a, b, select)
    start, end = spans.start, spans.end
    return {
        **_against(b, len(spans)),
        "against_seed": np.full(len(spans), b.key.seed),
        **located(a.gold, start, end),
        "gold": exact_type(a.gold.spans, start, end),
        "predicted": exact_type(a.spans, start, end),
        "against_predicted": exact_type(b.spans, start, end),
        "change": change,
    }


def _compare_slices(a: Sequence[Cell], b: Sequence[Cell], select: Select, by: str | None) -> list[Columns]:
    names = [OVERALL] if by is None else slice_names([*a, *b], by)
    members = {cell: span_members(cell, select(cell), None if by is None else (by, names)) for cell in (*a, *b)}
    gold, size = members[a[0]][0], len(names)
    total = np.bincount(gold.codes, minlength=size)
    ours, theirs = (np.mean([cell.found[gold.rows] for cell in side], axis=0) for side in (a, b))
    shares = {"fixed": ours * (1 - theirs), "broken": (1 - ours) * theirs, "shared": (1 - ours) * (1 - theirs)}
    counts = {name: np.bincount(gold.codes, share, size) for name, share in shares.items()}
    if len(a) == len(b) == 1:
        counts = {name: count.astype(np.int64) for name, count in counts.items()}

    def counted(cell: Cell, part: Ints) -> Counts:
        expected, found = (only(each, part, size) for each in members[cell])
        return unit_counts(cell, expected, found, len(part))

    present, parts = np.flatnonzero(total) if by else np.arange(1), []
    for part in np.array_split(present, len(present) // 200 + 1) if len(present) else []:
        first, second = means_of([[counted(cell, part) for cell in side] for side in (a, b)], statistics.TEST_DRAWS)
        difference, draws = first.score - second.score, first.draws - second.draws
        evidence = np.minimum(first.evidence, second.evidence)
        low, high = statistics.interval(draws, evidence)
        p = statistics.p_values(draws, difference, evidence)
        parts.append(
            {"by": Coded.repeated(by or OVERALL, len(part)), "slice": Coded(part, names)}
            | {"total": total[part], "score": first.score, "against_score": second.score, "difference": difference}
            | {"low": low, "high": high, "p": p, "p_holm": p.copy()}
            | take_rows(counts, part)
            | {"seed_sd": first.spread, "against_seed_sd": second.spread}
        )
    return parts


def _against(cell: Cell, rows: int) -> Columns:
    same = np.zeros(rows, np.int8)
    return {"against": Coded(same, [cell.key.system]), "against_variant": Coded(same, [cell.key.variant])}
