"""Asking for what no flag has given."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import typer

from controller.problem import Problem

AnswerT = TypeVar("AnswerT")


@dataclass(frozen=True)
class Questions:
    """Asks questions.

    Without a terminal, each answer is a line of standard input. `takes_defaults` asks only what has none.
    """

    takes_defaults: bool = False

    def ask(
        self, flag: str, given: object, question: str, read: Callable[[str], AnswerT], default: str | None = None
    ) -> AnswerT:
        """The flag's value, or else a typed answer.

        `read` raises a Problem or a ValueError for a bad answer. One that was typed is then asked for again.
        """
        if given is None and self.takes_defaults:
            given = default
        while True:
            answer = _typed(flag, question, default) if given is None else str(given)
            try:
                return read(answer.strip())
            except (Problem, ValueError) as mistake:
                if given is not None:
                    raise Problem(f"{flag}: {mistake}") from None
                print(mistake, flush=True)

    def confirm(self, flag: str, given: bool | None, question: str, default: bool | None = None) -> bool:
        words = {True: "yes", False: "no", None: None}
        return self.ask(flag, words[given], f"{question} Yes or no", _yes_or_no, words[default])


def _yes_or_no(answer: str) -> bool:
    if answer.lower() not in ("y", "yes", "n", "no"):
        raise ValueError("Answer yes or no.")
    return answer.lower().startswith("y")


def _typed(flag: str, question: str, default: str | None) -> str:
    if sys.stdin.isatty():
        return str(typer.prompt(question, default, show_default=bool(default)))
    print(f"{question}{f' [{default}]' if default else ''}:", flush=True)
    if not (line := sys.stdin.buffer.readline(2000)):
        raise Problem(f"{flag}: no answer was given. Give that flag, or run this in a terminal.")
    return line.decode(errors="replace").strip() or default or ""
