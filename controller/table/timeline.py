"""Inputs in the order in which they happened, each waiting until those before it are certain.

A change on a sensor counts only once it has lasted its dwell, and then it counts from when it began. So a
chip put down just before NEXT is in the round, and a hand that was merely passing is not.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from controller.table.wiring import Input

ItemT = TypeVar("ItemT")


@dataclass(eq=False)
class Change:
    input: Input
    was: bool | None
    active: bool
    began: float
    certain_at: float


class Timeline(Generic[ItemT]):
    def __init__(self) -> None:
        self._line: deque[Change | ItemT] = deque()
        self._latest: dict[Input, Change] = {}
        self._levels: dict[Input, bool | None] = {}

    def add(self, item: ItemT) -> None:
        self._line.append(item)

    def sense(self, input_: Input, active: bool | None, at: float, dwell: float) -> None:
        """Takes a sensor's raw level. None says that the sensor is gone, so its next level is news whatever it is."""
        if active == self._levels.get(input_):
            return
        change = self._latest.pop(input_, None)
        if change and change.certain_at > at and change in self._line:
            self._line.remove(change)
            self._levels[input_] = change.was
        was = self._levels.get(input_)
        self._levels[input_] = active
        if active is not None and active != was:
            self._latest[input_] = Change(input_, was, active, at, at + dwell)
            self._line.append(self._latest[input_])

    @property
    def deadline(self) -> float | None:
        return self._line[0].certain_at if self._line and isinstance(self._line[0], Change) else None

    def certain(self, now: float) -> Iterator[Change | ItemT]:
        while self._line and (self.deadline or 0) <= now:
            yield self._line.popleft()
