"""How the training data labels a word or a mention."""

import numpy as np

from nerlab.analysis.cell import Columns, GoldSet
from nerlab.analysis.confusions import tally
from nerlab.analysis.listings import exact_type, located
from nerlab.analysis.statistics import ratio
from nerlab.corpus.spans import Spans


def occurrences(train: GoldSet, query: str) -> Spans:
    """Where `query` stands, in any casing. The type is a word's own, or what the gold makes of a whole phrase."""
    folded, query = train.folded, train.fold(query)
    words = [query] if query in folded.values else query.split() or [query]
    start = train.text.places_of(folded, words)
    end = start + len(words)
    labels = train.types_of(train.tags.take(start)) if len(words) == 1 else exact_type(train.spans, start, end)
    return Spans(start, end, labels)


def evidence(train: GoldSet, found: Spans) -> Columns:
    """A row for each form and label, commonest first. `share` is of that form's occurrences."""
    forms = train.phrases(found.start, found.end)
    (form, gold), counts = tally(forms, found.types)
    totals = forms.counts()[form.codes]
    order = np.lexsort((-counts, form.codes, -totals))
    return {
        "form": form.take(order),
        "gold": gold.take(order),
        "count": counts[order],
        "share": ratio(counts, totals)[order],
    }


def evidence_sentences(train: GoldSet, found: Spans) -> Columns:
    place, offsets = located(train, found.start, found.end), train.text.offsets
    context = train.texts(offsets[place["sentence"]], offsets[place["sentence"] + 1])
    return place | {"gold": found.types, "context": context}
