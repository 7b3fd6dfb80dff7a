"""How a line becomes a call. A step's signature says what may follow its words, so a file is checked before it runs."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from controller.validation import explain
from hil.rigs.rig import Need

ActT = TypeVar("ActT", bound=Callable[..., None])

# Punctuation that reads well in a list is no part of a word.
Word = BeforeValidator(lambda word: word.strip(",:").lower().replace("-", "_") if isinstance(word, str) else word)
Digits = BeforeValidator(lambda word: word.strip(",:") if isinstance(word, str) else word)


class Rest:
    """Marks a parameter that takes all the words that are left, as one value."""


@dataclass(frozen=True)
class Call:
    act: Callable[..., None]
    arguments: list[Any]
    needs: frozenset[Need]
    seats: frozenset[int]
    wagers: frozenset[str]


@dataclass(frozen=True)
class _Verb:
    act: Callable[..., None]
    needs: Callable[..., Need] | None

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.act).parameters.values())[1:]

    @cached_property
    def readers(self) -> list[Callable[[object], Any]]:
        return [TypeAdapter(parameter.annotation).validate_python for parameter in self.parameters]

    @property
    def usage(self) -> str:
        def shown(parameter: inspect.Parameter) -> str:
            name = parameter.name.upper()
            if parameter.kind is parameter.VAR_POSITIONAL:
                return f"[{name}…]"
            return name if parameter.default is parameter.empty else f"[{name}]"

        return " ".join(map(shown, self.parameters))


VERBS: dict[str, _Verb] = {}


def step(words: str, needs: Callable[..., Need] | None = None) -> Callable[[ActT], ActT]:
    def register(act: ActT) -> ActT:
        VERBS[words] = _Verb(act, needs)
        return act

    return register


def understand(words: Sequence[str]) -> Call:
    """The call that a line's words stand for. Raises ValueError."""
    openings = [" ".join(words[:count]).lower() for count in (2, 1)]
    if not (name := next((each for each in openings if each in VERBS), None)):
        close = get_close_matches(openings[0], VERBS, 1, 0.75) or get_close_matches(openings[1], VERBS, 1)
        remedy = f"Did you mean {close[0]}?" if close else "docs/scenarios.md lists them."
        raise ValueError(f"no step starts with {openings[0]!r:.40}. {remedy}")
    verb = VERBS[name]
    try:
        given = list(_bind(verb, list(words[len(name.split()) :])))
    except ValidationError as error:
        raise ValueError(f"{explain(error)[0]} Write: {name} {verb.usage}") from None
    except TypeError:
        raise ValueError(f"write: {name} {verb.usage}".strip()) from None
    arguments = [value for _, value in given]
    inner = [value for value in arguments if isinstance(value, Call)]
    needs = frozenset([verb.needs(*arguments)] if verb.needs else []).union(*(each.needs for each in inner))
    seats = frozenset(value for each, value in given if each == "seat").union(*(each.seats for each in inner))
    wagers = frozenset(value for each, value in given if each in ("wager", "wagers", "other_wagers"))
    wagers = wagers.union(*(value for each, value in given if each in ("calls", "gains")))
    return Call(verb.act, arguments, needs, seats, wagers.union(*(each.wagers for each in inner)))


def _bind(verb: _Verb, words: list[str]) -> Iterator[tuple[str, Any]]:
    for parameter, read in zip(verb.parameters, verb.readers, strict=True):
        if Rest in getattr(parameter.annotation, "__metadata__", ()):
            yield parameter.name, read(words)
            return
        if parameter.kind is parameter.VAR_POSITIONAL:
            yield from ((parameter.name, read(word)) for word in words)
            return
        if words:
            yield parameter.name, read(words.pop(0))
        elif parameter.default is parameter.empty:
            raise TypeError
    if words:
        raise TypeError


AnotherStep = Annotated[Any, BeforeValidator(understand), Rest]
