"""The model families and their settings. Nothing here imports a family's own module until it is used."""

from __future__ import annotations

import hashlib
import importlib
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from nerlab.messages import NerlabError, check_choice
from nerlab.paths import fingerprint


@dataclass(frozen=True)
class Family:
    """`side_by_side` says that several models train faster with a core each than one after another on all."""

    module: str
    defaults: Mapping[str, Any]
    side_by_side: bool = False


_BILSTM = {
    "epochs": 10,
    "hidden_size": 128,
    "batch_tokens": 500,
    "learning_rate": 0.005,
    "weight_decay": 0.1,
    "dropout": 0.3,
}
_TRANSFORMER = {"window": 160, "epochs": 3, "batch_tokens": 600, "learning_rate": 0.0001, "weight_decay": 0.01}
_MAXENT = {"rare": 5, "cutoff": 10, "beam": 5, "l2": 0.7, "steps": 100, "difficult_words": 0}
FAMILIES = {
    "bilstm": Family("nerlab.taggers.flair.bilstm", {"vectors": "auto", **_BILSTM}, True),
    "linear": Family("nerlab.taggers.linear", {"vectors": "auto", "l1": 0.05, "l2": 0.3, "steps": 100}, True),
    "contextual": Family("nerlab.taggers.flair.contextual", {"encoder": "auto", **_BILSTM}),
    "transformer": Family(
        "nerlab.taggers.flair.transformer", {"encoder": "auto", "case_hint": True, "context": True, **_TRANSFORMER}
    ),
    "maxent": Family("nerlab.taggers.maxent", _MAXENT, True),
}
FLAIR_PREFIX = "flair:"

_ENGLISH_ENCODER = "distilbert/distilbert-base-uncased"
_MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-uncased"
_FRACTIONS = ("dropout", "weight_decay")


class Model:
    """A family with settings of its own: `Model("bilstm", name="glove", vectors="glove.txt", epochs=20)`.

    Its systems are called `name-strategy`.
    """

    def __init__(self, family: str = "bilstm", *, name: str | None = None, **settings: Any) -> None:
        check_choice("model", family, FAMILIES)
        self.family, self.name = family, name or family
        if not re.fullmatch(r"[a-z0-9][a-z0-9_.-]{0,59}", self.name):
            raise NerlabError(f"{self.name!r} cannot name a model's folder; use a-z, 0-9, dots and dashes")
        defaults = FAMILIES[family].defaults
        for key, value in settings.items():
            check_choice(f"{family} setting", key, defaults)
            _check_value(key, value, defaults[key])
        self._settings = {**defaults, **settings}

    def __repr__(self) -> str:
        return f"Model({self.family!r}, name={self.name!r})"

    def specialised(self, words: int) -> Model:
        """This `maxent` model with features for its most difficult words."""
        return Model(self.family, name=f"{self.name}-difficult", **self._settings | {"difficult_words": words})

    def settings(self, language: str) -> dict[str, Any]:
        settings = dict(self._settings)
        for key in settings.keys() & {"vectors", "encoder"}:
            settings[key] = _locate(settings[key], language)
        source = settings.get("encoder", settings.get("vectors"))
        if source == "none" and "encoder" in settings:
            raise NerlabError(f"{self.family} needs an encoder; give a Hugging Face name or folder")
        if not isinstance(source, str) and self.family in ("linear", "transformer"):
            raise NerlabError(f"{self.family} cannot use Flair embeddings; give a name or a path")
        return settings

    def ignores_case(self, language: str) -> bool:
        """Whether case cannot reach the model, under any strategy."""
        unhinted = self._settings.get("case_hint") is False
        return unhinted and module_of(self.family).is_uncased(self.settings(language)["encoder"])

    def stored_settings(self, language: str) -> dict[str, Any]:
        """As JSON, with files and objects known by their contents."""
        return {key: _identify(value) for key, value in self.settings(language).items()}


def module_of(family: str) -> ModuleType:
    check_choice("model", family, FAMILIES)
    return importlib.import_module(FAMILIES[family].module)


def _check_value(key: str, value: Any, default: Any) -> None:
    if isinstance(default, str):
        return
    if isinstance(default, bool):
        wanted, fits = "true or false", isinstance(value, bool)
    elif isinstance(default, int):
        least = min(default, 1)
        wanted, fits = f"a whole number from {least}", type(value) is int and value >= least
    elif key in ("l1", "l2"):
        wanted, fits = "a number from 0", type(value) in (int, float) and value >= 0
    elif key in _FRACTIONS:
        wanted, fits = "from 0 to under 1", type(value) in (int, float) and 0 <= value < 1
    else:
        wanted, fits = "a number above 0", type(value) in (int, float) and value > 0
    if not fits:
        raise NerlabError(f"{key} is {value!r}; it must be {wanted}")


def _locate(source: Any, language: str) -> Any:
    if source is None or source == "none":
        return "none"
    if isinstance(source, str) and source.startswith(FLAIR_PREFIX):
        return source
    if source == "auto":
        return _ENGLISH_ENCODER if language in ("en", "eng") else _MULTILINGUAL_ENCODER
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "embedding_length"):
            raise NerlabError(f"vectors cannot be a {type(source).__name__}; give a name, a path or Flair embeddings")
        return source
    if (path := Path(source).expanduser()).exists():
        return str(path.resolve())
    if (
        not isinstance(source, str)
        or path.suffix in (".txt", ".vec")
        or not re.fullmatch(r"\w[\w.-]*(/[\w.-]+)?", source)
    ):
        raise NerlabError(f"{source}: no such file or folder; check the path")
    return source


def _identify(value: Any) -> Any:
    if isinstance(value, str) and Path(value).is_absolute():
        return f"sha256:{fingerprint(Path(value))}"
    if hasattr(value, "embedding_length"):
        digest = hashlib.sha256(repr(value).encode())
        for tensor in value.state_dict().values():
            digest.update(tensor.detach().cpu().float().numpy().tobytes())
        return f"{type(value).__name__} sha256:{digest.hexdigest()}"
    return value
