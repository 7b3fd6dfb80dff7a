"""The language of the dealer display, the placard, the meter page and the slips."""

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import Field, field_validator

from controller.game.terms import Name, as_printed
from controller.house.currency import Currency
from controller.language import Language
from controller.validation import Label, Model

if TYPE_CHECKING:
    from babel.messages import Catalog

CATALOGUES = Path(__file__).parents[1] / "locale"
_SOURCE = "en"


class DisplaySection(Model):
    """The [display] section. `names` has what to call a pool or an award, by its name in the rules."""

    language: str = _SOURCE
    names: dict[Name, Label] = Field(default_factory=dict)

    @field_validator("language")
    @classmethod
    def _is_shipped(cls, language: str) -> str:
        shipped = [_SOURCE, *sorted(path.stem for path in CATALOGUES.glob("*.po"))]
        if language.strip().lower() not in shipped:
            raise ValueError(f"{language!r:.20} is not a language of the display. Use {' or '.join(shipped)}.")
        return language.strip().lower()

    def with_money_of(self, currency: Currency) -> Language:
        return Language(currency.locale, _translations(self.language), self._own_words)

    @property
    def words(self) -> dict[str, str]:
        """The translations that the pages' scripts need, by their English."""
        messages = () if self.language == _SOURCE else _catalogue(self.language)
        return {
            str(each.id): str(each.string) for each in messages if each.id and not each.pluralizable
        } | self._own_words

    @property
    def _own_words(self) -> dict[str, str]:
        return {as_printed(term): name for term, name in self.names.items()}


@cache
def _catalogue(language: str) -> "Catalog":
    from babel.messages.pofile import read_po  # Not worth an English table's wait at its start.

    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file)


@cache
def _translations(language: str) -> NullTranslations:
    if language == _SOURCE:
        return NullTranslations()
    from babel.messages.mofile import write_mo

    write_mo(compiled := BytesIO(), _catalogue(language))
    return GNUTranslations(BytesIO(compiled.getvalue()))
