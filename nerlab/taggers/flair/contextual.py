"""The BiLSTM-CRF over a frozen language model."""

from functools import lru_cache
from typing import Any

from flair.embeddings import FlairEmbeddings, StackedEmbeddings

from nerlab.messages import NerlabError
from nerlab.taggers.base import Job
from nerlab.taggers.families import FLAIR_PREFIX
from nerlab.taggers.flair.bilstm import BilstmTagger, load, train_over
from nerlab.taggers.flair.context_vectors import ContextVectors, FlairVectors

__all__ = ["load", "train"]


def train(job: Job) -> BilstmTagger:
    encoder = job.settings["encoder"]
    if not isinstance(encoder, str):
        return train_over(job, lambda text: FlairVectors(encoder))
    if encoder.startswith(FLAIR_PREFIX):
        embeddings = _character_models(encoder.removeprefix(FLAIR_PREFIX))
        return train_over(job, lambda text: FlairVectors(embeddings))
    vectors = ContextVectors(encoder, job.language)
    return train_over(job, lambda text: vectors)


# The same object for every strategy, since its sentences' vectors are kept with it.
@lru_cache(maxsize=1)
def _character_models(names: str) -> Any:
    try:
        return StackedEmbeddings([FlairEmbeddings(name) for name in names.split("+")])
    except (OSError, ValueError) as error:
        raise NerlabError(f"cannot load Flair's {names} ({str(error).splitlines()[0]}); check the names") from None
