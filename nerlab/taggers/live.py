"""Other people's models behind nerlab's tagger interface."""

import importlib
import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nerlab.corpus.coded import Coded
from nerlab.corpus.formats import is_path
from nerlab.corpus.model import Task, Text
from nerlab.messages import NerlabError, counted, progress
from nerlab.taggers.base import Tagger, Tagging


def live_tagger(model: Any, task: Task) -> tuple[Tagger, str]:
    """A tagger for a model, or for a model's name, path or `module:function`; and a name for it."""
    if isinstance(model, str) and re.fullmatch(r"[\w.]{2,}:\w+", model):
        model = _import(model)
    neural = is_path(model) or isinstance(model, tuple) or hasattr(model, "tokenizer") or hasattr(model, "state_dict")
    if neural:
        from nerlab.taggers.flair.live import neural_tagger

        return neural_tagger(model, task)
    if not callable(model):
        raise NerlabError(f"a {type(model).__name__} is no tagger; give a model, or a function from words to tags")
    return FunctionTagger(model, task), getattr(model, "__name__", type(model).__name__).strip("<>")


@dataclass(frozen=True)
class FunctionTagger:
    function: Callable[[list[str]], Sequence[str]]
    task: Task

    def tag(self, text: Text) -> Tagging:
        found: list[str] = []
        with progress("Tagging", len(text.words), "tokens") as bar:
            for number, (words, length) in enumerate(zip(text.by_sentence(), text.lengths.tolist(), strict=True), 1):
                tags = self.function(words)
                tags = [tags] if tags is None or isinstance(tags, str) else list(tags)
                if len(tags) != length or not all(isinstance(tag, str) and tag for tag in tags):
                    raise NerlabError(
                        f"sentence {number}: the function gave {str(tags)[:60]} for {counted(length, 'word')}; "
                        "it must give one string for each word"
                    )
                found += tags
                bar.update(length)
        return Tagging(Coded.of(found)).in_iob2(text, self.task)


def _import(name: str) -> Any:
    module, _, function = name.partition(":")
    sys.path.append(str(Path.cwd()))
    try:
        return getattr(importlib.import_module(module), function)
    except (ImportError, AttributeError) as error:
        raise NerlabError(f"{name}: {error}; give module:function, with the module in this folder") from None
    finally:
        sys.path.remove(str(Path.cwd()))
