"""Strict models for what people write, and their errors in plain words."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    Strict,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    model_validator,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

from controller.problem import Problem

ModelT = TypeVar("ModelT", bound=BaseModel)

PRINTABLE = r"^[^\p{Cc}]*$"
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40, pattern=PRINTABLE)]
Remark = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=PRINTABLE)]
PathText = Annotated[str, StringConstraints(min_length=1, max_length=1000, pattern=PRINTABLE)]


def _from_digits(value: object) -> object:
    return int(value) if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,18}\s*", value) else value


# "500" is 500. 5.00 is refused: it may be five of the major unit.
Whole = Annotated[int, Strict(), BeforeValidator(_from_digits)]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


def only_where_given() -> Any:
    """An optional field that is left out of JSON when it is None, so that rules without it keep their fingerprint."""
    return Field(None, exclude_if=lambda value: value is None)


_ANY_KEYS = object()
_MOST_MISTAKES = 30


class MachineModel(BaseModel):
    """A model of what only programs write. It is immutable, and an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True, defer_build=True)


class Model(MachineModel):
    """A model of what people write. An error names the key that was probably meant, which costs a call at each use."""

    @model_validator(mode="wrap")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Self:
        """Refuses each unknown key with its remedy, beside every other mistake, so that one run shows them all."""
        if info.context is _ANY_KEYS or not (
            isinstance(data, dict) and (unknown := data.keys() - cls.__pydantic_fields__)
        ):
            return validate(data)
        meant = {key: get_close_matches(str(key).lower()[:40], cls._acceptable_keys(data), n=1) for key in unknown}
        mistakes = [
            _unknown_key(key, meant[key], cls._acceptable_keys(data))
            for key in sorted(unknown, key=str)[:_MOST_MISTAKES]
        ]
        try:
            validate({key: value for key, value in data.items() if key not in unknown})
        except ValidationError as error:
            explained = [(close[0],) for close in meant.values() if close]
            mistakes += [_again(each) for each in error.errors() if each["loc"] not in explained]
        raise ValidationError.from_exception_data(cls.__name__, mistakes, hide_input=True)

    @classmethod
    def _acceptable_keys(cls, given: dict[str, Any]) -> list[str]:
        """The keys that would be accepted beside those that are given."""
        return list(cls.model_fields)


def _unknown_key(key: object, close: list[str], others: list[str]) -> InitErrorDetails:
    if close:
        remedy = f"Did you mean {close[0]}?"
    elif others:
        remedy = f"The keys here are {', '.join(others)}."
    else:
        remedy = "Remove it."
    error = PydanticCustomError("unknown_key", "unknown key. {remedy}", {"remedy": remedy})
    return {"type": error, "loc": (str(key),), "input": None}


def _again(detail: ErrorDetails) -> InitErrorDetails:
    error = PydanticCustomError(detail["type"], "{message}", {**detail.get("ctx", {}), "message": detail["msg"]})
    return {"type": error, "loc": detail["loc"], "input": detail["input"]}


def known_keys_of(model: type[ModelT], text: str | bytes) -> ModelT:
    """Parses JSON from a program that may be of a later release, and passes over unknown keys. Raises ValueError."""
    return model.model_validate_json(text, extra="ignore", context=_ANY_KEYS)


def checked(model: type[ModelT], content: object, source: object = None) -> ModelT:
    """Validates content against a model. Raises a Problem with a line for each mistake, headed by any source."""
    try:
        return model.model_validate(content)
    except ValidationError as error:
        raise Problem("\n".join(f"{source}: {line}" if source else line for line in explain(error, content))) from None


def checked_label(key: str, typed: str) -> str:
    """A name that a person typed, as a `Label`. Raises a Problem that is headed by the key."""
    try:
        return TypeAdapter[str](Label).validate_python(typed)
    except ValidationError as error:
        raise Problem(f"{key}: {explain(error)[0]}") from None


def explain(error: ValidationError, content: object = None, echo: bool = True) -> list[str]:
    """The key, the cause and the remedy of each mistake. Without `echo`, values are not repeated: one may be a PIN."""
    causes: dict[str, str] = {}
    for detail in error.errors()[:_MOST_MISTAKES]:
        # A value that may be of several kinds fails once for each, and the first says enough.
        causes.setdefault(_key(detail, content), _cause(detail, echo))
    return [": ".join(filter(None, each)) for each in causes.items()]


def explain_a_form(error: ValidationError, content: object) -> str:
    """Explains the mistakes in what a page has sent. Each is headed by its field alone, and no value is repeated."""
    lines = []
    for detail in error.errors()[:_MOST_MISTAKES]:
        steps = [step for step in _steps(detail, content) if isinstance(step, str)]
        holder, field = ["", "", *steps][-2:]
        name = f"{holder.removesuffix('s')} {field}" if field.isdecimal() else field
        lines.append(": ".join(filter(None, (name[:40], _cause(detail, echo=False)))))
    return " ".join(dict.fromkeys(lines))


def _key(detail: ErrorDetails, content: object) -> str:
    steps = (f"[{step}]" if isinstance(step, int) else f".{step[:40]}" for step in _steps(detail, content))
    return "".join(steps).lstrip(".")


def _steps(detail: ErrorDetails, content: Any) -> Iterator[str | int]:
    """The keys that lead to a mistake. pydantic's path also names the kinds that it tried, which nobody wrote."""
    has_passed_a_kind = False
    for step in detail["loc"]:
        is_a_kind = isinstance(content, dict) and step in (content.get("driver"), content.get("type"))
        is_in_a_value = content is not None and not isinstance(content, dict | list)
        if step == "[key]" or is_in_a_value or (is_a_kind and not has_passed_a_kind):
            has_passed_a_kind = True
            continue
        yield step
        content = _inside(content, step)
        has_passed_a_kind = False


def _inside(content: object, step: str | int) -> object:
    if isinstance(content, list) and isinstance(step, int):
        return content[step] if step < len(content) else None
    return content.get(step) if isinstance(content, dict) else None


def _cause(detail: ErrorDetails, echo: bool) -> str:
    found = f"{detail['input']!r:.40}" if echo else "this"
    match detail["type"]:
        case "missing" | "extra_forbidden" as kind:
            return "missing. Add it." if kind == "missing" else "unknown key. Remove it."
        case "unknown_key" | "json_invalid":
            return detail["msg"]
        case "value_error":
            return str(detail["ctx"]["error"])
        case "int_type":
            return f"{found} is not a whole number. Write digits only, with no quotes or decimal point."
        case "bool_type":
            return f"{found} is not true or false. Write one of those, with no quotes."
        case "model_type" | "dict_type":
            return f"{found} is a single value or a list. Give keys and their values here."
        case "union_tag_invalid":
            return f"{detail['ctx']['discriminator']} must be one of {detail['ctx']['expected_tags']:.300}."
        case "union_tag_not_found":
            return f"{detail['ctx']['discriminator']} is missing. Add it."
        case "string_pattern_mismatch" if detail["ctx"]["pattern"] == PRINTABLE:
            return f"{found} holds a control character. Use plain text on one line."
        case _:
            return f"{found} is not allowed. {detail['msg'].replace('Input should', 'It must'):.300}."
