"""How each sensor and link has behaved: as service mode shows it, and as it outlives a restart."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import structlog
from pydantic import Field

from controller.protocol.pit import DeviceTotals
from controller.storage.disk import write_whole
from controller.validation import MachineModel

CHATTER_FLIPS, CHATTER_SECONDS = 60, 10.0
SILENT_ROUNDS = 100


@dataclass(frozen=True)
class SensorReport:
    sensor: str
    active: bool | None
    changes: int
    verdict: Literal["chattering", "silent"] | None


@dataclass
class SensorCounter:
    last_change_in_round: int
    active: bool | None = None
    changes: int = 0
    has_chattered: bool = False
    _recent: deque[float] = field(default_factory=lambda: deque(maxlen=CHATTER_FLIPS))

    def note(self, active: bool | None, at: float, round_number: int) -> None:
        if None not in (active, self.active) and active != self.active:
            self.changes += 1
            self.last_change_in_round = round_number
            self._recent.append(at)
            self.has_chattered |= len(self._recent) == CHATTER_FLIPS and at - self._recent[0] < CHATTER_SECONDS
        self.active = active

    def verdict(self, round_number: int) -> Literal["chattering", "silent"] | None:
        if self.has_chattered:
            return "chattering"
        return "silent" if round_number - self.last_change_in_round >= SILENT_ROUNDS else None


@dataclass
class LinkCounter:
    device: str
    fault: str | None = None
    drops: int = 0
    damaged: int = 0
    cards: int = 0
    misreads: int = 0

    def note_cards(self, faces: Sequence[str | None]) -> None:
        self.cards += len(faces)
        self.misreads += faces.count(None)


@dataclass(frozen=True)
class Counters:
    sensors: list[SensorReport]
    links: list[LinkCounter]


FILENAME = "counters.json"

log = structlog.get_logger()


class SensorCounts(MachineModel):
    changes: int
    last_change_in_round: int


class LinkCounts(MachineModel):
    drops: int
    damaged: int
    cards: int
    misreads: int


class SavedCounts(MachineModel):
    """The counts that are saved and reach /metrics. Nothing in them depends on a card in play."""

    sensors: dict[str, SensorCounts] = Field(default_factory=dict)
    links: dict[str, LinkCounts] = Field(default_factory=dict)

    @property
    def totals(self) -> DeviceTotals:
        sums = {name: sum(getattr(each, name) for each in self.links.values()) for name in LinkCounts.model_fields}
        return DeviceTotals(**sums, sensor_changes=sum(each.changes for each in self.sensors.values()))


def load_counts(folder: Path) -> SavedCounts:
    """Reads the saved counts. No money rests on them, so a file that cannot be read only starts them again."""
    try:
        return SavedCounts.model_validate_json((folder / FILENAME).read_bytes())
    except FileNotFoundError:
        pass
    except (OSError, ValueError):
        log.warning("counters_unreadable", file=str(folder / FILENAME))
    return SavedCounts()


def save_counts(folder: Path, counts: SavedCounts) -> None:
    try:
        write_whole(folder / FILENAME, counts.model_dump_json(), 0o600)
    except OSError as error:
        log.warning("counters_not_saved", cause=error.strerror)
