"""Draws the table's screen, in a thread, so that the drawing can be done while a commit waits for the disk.

A drawing that was begun early is given out only if the table still has the same `Scene` when it asks. A commit that
fails puts the earlier state back, so what was drawn for it is never shown.
"""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

from controller.game.state import State
from controller.game.view import Outside, public_view
from controller.language import speaking
from controller.table.requests import ButtonRefusal, Screen
from controller.table.settings import Settings


@dataclass(frozen=True)
class Scene:
    """All that a screen is drawn from."""

    state: State
    outside: Outside
    refusal: ButtonRefusal | None

    def looks_like(self, other: "Scene") -> bool:
        """Whether both give one screen. Each event makes a new state, and time alone is no cause to draw again."""
        is_same_outside = self.outside == replace(other.outside, tick=self.outside.tick)
        return self.state is other.state and is_same_outside and self.refusal == other.refusal


class ScreenDrawer:
    def __init__(self, settings: Settings) -> None:
        self._display = settings.file.display
        self._language = settings.language
        self._money = settings.file.currency.for_pages
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="drawing")
        self._revision = 0
        self._latest: tuple[Scene, Future[Screen]] | None = None

    def begin(self, scene: Scene) -> Future[Screen]:
        """Starts to draw that scene, unless it is the one that was asked for last."""
        if not (self._latest and self._latest[0].looks_like(scene)):
            self._revision += 1
            self._latest = (scene, self._thread.submit(self._draw, scene, self._revision))
        return self._latest[1]

    def _draw(self, scene: Scene, revision: int) -> Screen:
        with speaking(self._language):
            view = public_view(scene.state, scene.outside)
        return Screen(
            revision=revision,
            view=view,
            money=self._money,
            refusal=scene.refusal,
            language=self._display.language,
            display=self._display,
        )
