"""The language in which sentences are made. Without a catalogue it is the English of the source."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from gettext import NullTranslations


@dataclass(frozen=True)
class Language:
    """A house's language. `locale` is the house's way of printing money."""

    locale: str = "en_US"
    catalogue: NullTranslations = field(default_factory=NullTranslations)
    names: Mapping[str, str] = field(default_factory=dict)
    """The house's own words for some of the rules' names."""


ENGLISH = Language()
LANGUAGE = ContextVar("language", default=ENGLISH)


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    """Makes sentences in that language inside the block.

    Use it only to draw a screen, so that records stay in English.
    """
    token = LANGUAGE.set(language)
    try:
        yield
    finally:
        LANGUAGE.reset(token)


def gettext(english: str) -> str:
    return english and LANGUAGE.get().catalogue.gettext(english)


def ngettext(one: str, many: str, count: int) -> str:
    return LANGUAGE.get().catalogue.ngettext(one, many, count).format(count=count)


def N_(english: str) -> str:  # noqa: N802
    """Marks a string for Babel's extractor, where it is translated later."""
    return english
