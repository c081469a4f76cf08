"""What nerlab's Flair taggers share: Flair's own layers, read by nerlab's CRF inference."""

from collections.abc import Callable
from typing import Any, Self

import flair
import numpy as np
import torch
from flair.data import Dictionary
from flair.models import SequenceTagger

from nerlab.corpus.coded import Floats, Ints
from nerlab.corpus.model import Task, Text
from nerlab.taggers import lattice
from nerlab.taggers.base import FORBIDDEN, Tagging, allowed_transitions
from nerlab.taggers.decoding import decode


class CrfTagger(SequenceTagger):
    """A plain `SequenceTagger` with these weights gives the same tags."""

    @classmethod
    def untrained(cls, embeddings: Any, labels: list[str], task: Task, **layers: Any) -> Self:
        dictionary = Dictionary(add_unk=False)
        for label in labels:
            dictionary.add_item(label)
        model = cls(embeddings, dictionary, "ner" if task == "span" else "pos", reproject_embeddings=False, **layers)
        model.crf.transitions.data.copy_(model.as_matrix(allowed_transitions(labels, task), FORBIDDEN))
        return model

    def _determine_if_span_prediction_problem(self, dictionary: Any) -> bool:
        # Flair guesses from the tags' spelling.
        return self.tag_type == "ner"

    def decoded(self, text: Text, emissions_of: Callable[[Ints], Floats], with_probabilities: bool) -> Tagging:
        found = decode(
            text, emissions_of, self.transitions(), self.label_dictionary.get_items()[:-2], with_probabilities
        )
        return found.in_iob2(text, "span" if self.predict_spans else "token")

    def transitions(self) -> lattice.Transitions:
        # Flair's matrix is [to, from], with START and STOP last.
        matrix = to_numpy(self.crf.transitions)
        return lattice.Transitions(matrix[:-2, -2], matrix[:-2, :-2].T, matrix[-1, :-2])

    def as_matrix(self, transitions: lattice.Transitions, elsewhere: float) -> torch.Tensor:
        matrix = np.full(self.crf.transitions.shape, elsewhere, np.float32)
        matrix[:-2, -2], matrix[:-2, :-2], matrix[-1, :-2] = transitions.start, transitions.between.T, transitions.stop
        return torch.from_numpy(matrix).to(flair.device)


def to_numpy(values: torch.Tensor) -> Floats:
    return values.detach().cpu().numpy()
