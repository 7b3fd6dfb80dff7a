"""Whether a dealer display is alive. Each page says so itself, since a browser can outlive its page."""

from dataclasses import dataclass

from controller.clock import Clock

SILENT_AFTER_SECONDS = 15


@dataclass
class Displays:
    """When a display was last heard from.

    A test table may well have none, so one `is_expected` there only once it has been seen.
    """

    clock: Clock
    is_expected: bool

    def __post_init__(self) -> None:
        self._any_heard = self._kiosk_heard = self.clock.monotonic()

    def hear(self, is_kiosk: bool) -> None:
        self._any_heard = self.clock.monotonic()
        self.is_expected = True
        if is_kiosk:
            self._kiosk_heard = self._any_heard

    @property
    def kiosk_silence(self) -> int:
        return int(self.clock.monotonic() - self._kiosk_heard)

    @property
    def are_all_silent(self) -> bool:
        return self.is_expected and self.clock.monotonic() - self._any_heard > SILENT_AFTER_SECONDS
