"""Changing and comparing the case of one word. `language` is an ISO 639 code such as `en` or `tr`."""

import unicodedata

_DOTLESS_I_LANGUAGES = ("tr", "az", "tur", "aze")
_DOTLESS_LOWER = str.maketrans("İI", "iı")
_DOTLESS_UPPER = str.maketrans("iı", "İI")


def lower(word: str, language: str = "en") -> str:
    return (word.translate(_DOTLESS_LOWER) if language in _DOTLESS_I_LANGUAGES else word).lower()


def upper(word: str, language: str = "en") -> str:
    return (word.translate(_DOTLESS_UPPER) if language in _DOTLESS_I_LANGUAGES else word).upper()


def title(word: str, language: str = "en") -> str:
    return upper(word[:1], language) + lower(word[1:], language)


def fold(word: str, language: str = "en") -> str:
    """The form shared by all words that are the same but for case. `lower` alone fails on ß, µ and ı."""
    capitals = upper(word, language)
    return compose((capitals.translate(_DOTLESS_LOWER) if language in _DOTLESS_I_LANGUAGES else capitals).casefold())


def compose(word: str) -> str:
    return unicodedata.normalize("NFC", word)


SHAPES = ("lower", "Title", "UPPER", "miXed", "digits", "symbols")


def shape(word: str) -> str:
    """One of `SHAPES`. Letters of scripts that have no case count as lower."""
    if word.islower():
        return "lower"
    if word[:1].isupper() and word[1:] == word[1:].lower():
        return "Title"
    if word.isupper():
        return "UPPER"
    if word != word.lower():
        return "miXed"
    if any(character.isalpha() for character in word):
        return "lower"
    return "digits" if any(character.isdigit() for character in word) else "symbols"
