"""A code with parameters. Logic compares these, and a sentence is made of one only where a person reads it."""

from collections.abc import Callable, Sequence
from contextvars import Context
from enum import Enum
from typing import Any

from pydantic import Field

from controller.game.denomination import Denomination
from controller.game.terms import Street, capital, name_seats, spoken
from controller.language import LANGUAGE, N_, gettext
from controller.validation import MachineModel

_VERBATIM = "verbatim"
_SEE_THE_CONSOLE = N_("The pit console has the details.")
_TEMPLATES = {_VERBATIM: "{text}"}


class Phrase(MachineModel):
    code: str
    params: "dict[str, int | str | Phrase | tuple[int, ...] | tuple[Phrase, ...]]" = Field(default_factory=dict)

    def __str__(self) -> str:
        return gettext(_TEMPLATES.get(self.code, self.code)).format_map(_Spoken(self.params))

    @property
    def in_english(self) -> str:
        """The sentence for the record, which a replay must give again whatever the house's language is by then."""
        return Context().run(str, self)

    def says(self, wording: "Wording") -> bool:
        return self.code == wording.code


def verbatim(text: str) -> Phrase:
    """A phrase for words that come from outside the game: a driver, the disk or the server."""
    return Phrase(code=_VERBATIM, params={"text": text})


class Wording(Enum):
    """A family of phrases. A member's value is its template, and its name is stored, so it is never changed."""

    def __init__(self, template: str) -> None:
        self.code = f"{type(self).__name__}.{self.name}".lower()
        _TEMPLATES[self.code] = template

    def __call__(self, **params: int | str | Phrase | Sequence[int] | Sequence[Phrase]) -> Phrase:
        return Phrase.model_validate({"code": self.code, "params": params})


def in_the_houses_language(said: "str | Phrase") -> str:
    """A sentence from outside the game. One that has no translation is not shown in English: the console has it."""
    if isinstance(said, Phrase):
        return str(said)
    translated = gettext(said)
    elsewhere = gettext(_SEE_THE_CONSOLE)
    return elsewhere if said and translated == said and elsewhere != _SEE_THE_CONSOLE else translated


def _either(multiples: Sequence[int]) -> str:
    return gettext(" or ").join(f"{multiple}x" for multiple in multiples)


def money_in_words(minor_units: int, currency: Denomination) -> str:
    return currency.format(minor_units, LANGUAGE.get().locale)


def amount_of(minor_units: int, currency: Denomination) -> dict[str, int | str]:
    """The parameters for a phrase that has `{amount}`."""
    decimals = {} if currency.decimals is None else {"decimals": currency.decimals}
    return {"amount": minor_units, "currency": currency.code, **decimals}


_SPEAKERS: dict[str, Callable[[Any], str]] = {
    "seats": name_seats,
    "wager": spoken,
    "award": spoken,
    "hand": lambda category: spoken(category).lower(),
    "choice": lambda choice: spoken(choice).lower(),
    "street": lambda street: Street(street).spoken,
    "streets": lambda phrases: gettext(" or ").join(map(str, phrases)),
    "label": gettext,
    "device": gettext,
    **dict.fromkeys(("text", "cause", "remark"), in_the_houses_language),
    "multiples": _either,
    "items": lambda phrases: ", ".join(map(str, phrases)),
    "clauses": lambda phrases: "; ".join(map(str, phrases)),
    "sentences": lambda phrases: " ".join(map(str, phrases)),
}


class _Spoken:
    """A phrase's parameters in words. Each one's name says how, and `{Seats}` is `{seats}` with a capital."""

    def __init__(self, params: dict[str, Any]) -> None:
        self._params = params

    def __getitem__(self, written: str) -> str:
        name = written.lower()
        params = self._params
        if name == "amount":
            return money_in_words(params[name], Denomination(params["currency"], params.get("decimals")))
        text = _SPEAKERS.get(name, str)(params[name])
        return text if name == written else capital(text)
