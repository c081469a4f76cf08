"""The ways in which test text is cased."""

from collections.abc import Callable

from nerlab.corpus import case

VARIANTS: dict[str, Callable[[str, str], str]] = {
    "original": lambda word, language: word,
    "lower": case.lower,
    "upper": case.upper,
    "title": case.title,
}
DEFAULT_VARIANTS = ("original", "lower", "upper")


def recaser(variant: str, language: str) -> Callable[[str], str]:
    """The function that gives a word's form in `variant`."""
    return lambda word: VARIANTS[variant](word, language)
