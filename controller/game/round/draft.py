"""The mutable parts of the state. `step` changes a copy of them, so a refused event changes nothing."""

from typing import Self

from pydantic import ConfigDict


class Draft:
    """A part of the state. It holds only immutable values, flat collections of them, and other drafts.

    That makes a copy cheap. A value inside a collection is shared with the copy, so it is replaced and never changed.
    """

    __pydantic_config__ = ConfigDict(extra="forbid")

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = {
            name: value.copy() if isinstance(value, _MUTABLE) else value for name, value in vars(self).items()
        }
        return twin


_MUTABLE = (Draft, list, set, dict)
