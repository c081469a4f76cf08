"""Loading Hugging Face models, quietly and with a clear refusal."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import transformers

from nerlab.messages import NerlabError


def pretrained(kind: Any, name: str, **options: Any) -> Any:
    """`kind.from_pretrained`, for a name on the Hub or a folder."""
    with _quiet():
        try:
            return kind.from_pretrained(name, **options)
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0].rstrip(".")
            raise NerlabError(f"cannot load {name} ({cause}); check the name and network, or give a folder") from None


@contextmanager
def _quiet() -> Iterator[None]:
    # Leaving out a model's head or upper layers is intended, and would be reported as unused weights.
    level = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        yield
    finally:
        transformers.logging.set_verbosity(level)
