"""Existing Flair taggers, with true marginals and without Flair's span decoding."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from flair.data import Sentence
from flair.models import SequenceTagger
from flair.nn import Classifier

from nerlab.corpus import spans
from nerlab.corpus.coded import Coded, Floats, Ints, changes
from nerlab.corpus.formats import is_path
from nerlab.corpus.formats.objects import flair_tags
from nerlab.corpus.model import Task, Text
from nerlab.messages import NerlabError
from nerlab.taggers import lattice
from nerlab.taggers.base import Tagger, Tagging
from nerlab.taggers.decoding import decode
from nerlab.taggers.flair.context_vectors import flair_sentence
from nerlab.taggers.flair.crf_tagger import CrfTagger
from nerlab.taggers.flair.hugging_face import HuggingFaceTagger

_BATCH_TOKENS = 800
_LAYER = "nerlab"


def neural_tagger(model: Any, task: Task) -> tuple[Tagger, str]:
    name = "flair"
    if is_path(model):
        path = Path(model).expanduser()
        if not path.is_file() and not str(model).startswith("flair/"):
            if path.suffix == ".pt":
                raise NerlabError(f"{model}: no such file; check the path")
            return HuggingFaceTagger.load(str(path) if path.exists() else str(model), task), path.absolute().name
        # Flair calls every model best-model.pt or final-model.pt; its folder tells them apart.
        name, model = path.absolute().parent.name if path.stem.endswith("model") else path.stem, _load(path)
    if isinstance(model, Classifier):
        return (model if isinstance(model, CrfTagger) else FlairTagger(model, task)), name
    if not isinstance(model, tuple) and not hasattr(model, "tokenizer"):
        raise NerlabError("a Hugging Face model needs its tokenizer; give (model, tokenizer), a pipeline or a name")
    network, tokenizer = model if isinstance(model, tuple) else (model.model, model.tokenizer)
    return HuggingFaceTagger(network, tokenizer, task), Path(network.name_or_path).name or "transformer"


@dataclass(frozen=True)
class FlairTagger:
    model: Any
    task: Task

    def tag(self, text: Text) -> Tagging:
        sentences = [flair_sentence(words) for words in text.by_sentence()]
        # Models that read context get the neighbours in the document, and no others.
        for document in np.split(np.arange(len(sentences)), np.flatnonzero(changes(text.documents))[1:]):
            Sentence.set_context_for_sentences([sentences[number] for number in document])
        was_training = self.model.training
        truncating = [part for part in self.model.modules() if getattr(part, "allow_long_sentences", True) is False]
        strides = [part.stride for part in truncating]
        for part in truncating:
            part.allow_long_sentences, part.stride = True, part.tokenizer.model_max_length // 2
        try:
            self.model.eval()
            with torch.no_grad():
                return (self._scored if isinstance(self.model, SequenceTagger) else self._predicted)(text, sentences)
        finally:
            self.model.train(was_training)
            for part, stride in zip(truncating, strides, strict=True):
                part.allow_long_sentences, part.stride = False, stride

    def _predicted(self, text: Text, sentences: list[Any]) -> Tagging:
        self.model.predict(sentences, label_name=_LAYER)
        tags = [tag for sentence in sentences for tag in flair_tags(sentence, _LAYER)]
        return Tagging(Coded.of(tags)).in_iob2(text, self.task)

    def _scored(self, text: Text, sentences: list[Any]) -> Tagging:
        names = self.model.label_dictionary.get_items()
        real = [number for number, name in enumerate(names) if name not in ("<START>", "<STOP>")]

        def emissions_of(tokens: Ints) -> Floats:
            return self._emissions([sentences[number] for number in text.sentence_of[tokens[:, 0]]])[..., real]

        labels, nothing = [names[number] for number in real], ("<unk>", "_") if self.task == "span" else ()
        found = decode(text, emissions_of, self._transitions(names, real), labels, batch_tokens=_BATCH_TOKENS)
        return found.renamed(lambda tag: spans.OUTSIDE if tag in nothing else tag).in_iob2(text, self.task)

    def _emissions(self, batch: list[Any]) -> Floats:
        outputs = []
        # With a CRF, `forward` returns the emissions already added to the transitions.
        with self.model.linear.register_forward_hook(lambda module, inputs, output: outputs.append(output)):
            self.model(*self.model._prepare_tensors(batch))
        for sentence in batch:
            sentence.clear_embeddings()
        return outputs[0].transpose(0, 1).float().cpu().numpy()

    def _transitions(self, names: list[str], real: list[int]) -> lattice.Transitions:
        if not self.model.use_crf:
            return lattice.Transitions(np.zeros(len(real)), np.zeros((len(real), len(real))), np.zeros(len(real)))
        to_from = self.model.crf.transitions.detach().cpu().numpy()
        start, stop = names.index("<START>"), names.index("<STOP>")
        return lattice.Transitions(to_from[real, start], to_from[np.ix_(real, real)].T, to_from[stop, real])


def _load(path: Path) -> Any:
    try:
        return Classifier.load(path) if path.is_file() else SequenceTagger.load(path.as_posix())
    except Exception as error:  # unpickling can raise anything
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        raise NerlabError(f"{path}: Flair cannot load this ({cause}); give a Flair model file") from error
