"""One line of the acceptance run, before it becomes a scenario."""

from dataclasses import dataclass

from hil.acceptance.round import Round


@dataclass(frozen=True)
class Case:
    """One thing to prove, with its steps.

    The first word of its name is a tag too. A case with no steps is a row that no deal was found for.
    """

    name: str
    title: str
    steps: list[str]
    round: Round | None = None
    tags: tuple[str, ...] = ()

    @classmethod
    def playing(cls, name: str, title: str, round_: Round | None, *tags: str) -> "Case":
        return cls(name, title, round_.whole() if round_ else [], round_, tags)
