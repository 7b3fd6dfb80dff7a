"""What lies on the virtual felt, kept beside the table's data so that a demo that is killed comes back as it was."""

import uuid
from collections.abc import Sequence
from pathlib import Path

from controller.game.cards import Card
from controller.game.round.deal import Place
from controller.game.terms import Owner, Spot
from controller.table.wiring import NEXT
from controller.validation import Model, known_keys_of
from hil.crew import Crew


class SavedFelt(Model):
    chips: Sequence[Spot] = ()
    round: int = 0
    plan: Sequence[Place] = ()
    drawn: Sequence[Card] = ()
    left: Sequence[Card] = ()
    stack: Sequence[tuple[Owner, Sequence[Card | None]]] = ()
    unshuffled: bool = False

    @classmethod
    def of(cls, crew: Crew) -> "SavedFelt":
        deck = crew.deck
        chips = sorted(spot for spot in crew.rig.covered if spot != NEXT)
        dealt = {"round": deck.round, "plan": deck.plan, "drawn": deck.drawn, "left": deck.left}
        return cls.model_validate(
            {"chips": chips, **dealt, "stack": [*deck.stack.items()], "unshuffled": deck.unshuffled}
        )

    @classmethod
    def read(cls, data: Path) -> "SavedFelt":
        """The felt as it was saved. It holds no money, so one that is missing or damaged is an empty felt."""
        try:
            return known_keys_of(cls, (data / "felt.json").read_bytes())
        except (OSError, ValueError):
            return cls()

    def write(self, data: Path) -> None:
        """Saves it. Several threads may do so at once, so each has a draft of its own."""
        (draft := data / f"felt.{uuid.uuid4().hex}").write_text(self.model_dump_json())
        draft.replace(data / "felt.json")

    def put_back(self, crew: Crew) -> None:
        """Puts the chips and the deck back. Call it before the table starts, so that it never sees the boxes empty."""
        deck = crew.deck
        seats = crew.view.felt.seats
        deck.round = self.round
        deck.plan = list(self.plan)
        deck.drawn = list(self.drawn)
        deck.left = list(self.left)
        deck.stack = dict(self.stack)
        deck.unshuffled = self.unshuffled
        crew.rig.cover(spot for spot in self.chips if spot.seat <= len(seats) and spot.wager in seats[0].spots)
