"""`uth commission` on simulated devices. The rig does what is done by hand, and a person answers the questions."""

import time
from contextlib import closing
from random import Random

from controller.cli.commission import Terminal, walk_through
from controller.game.cards import DECK, NEW_DECK
from controller.game.terms import Owner
from controller.ops.commissioning import Commissioning, Cover, Outcome, Part, Task
from controller.ops.probe import probing
from controller.table.wiring import Lamp
from drivers.code_reader import Codes
from hil import judge
from hil.acceptance.house import HouseTable
from hil.rigs.sim import WiredRig


class _RehearsedTerminal(Terminal):
    """A terminal that says in brackets what the rig has done, or what a person at the felt would see."""

    def __init__(self, rig: WiredRig) -> None:
        self._rig = rig

    def tell(self, instruction: str, task: Task | None = None) -> None:
        super().tell(instruction)
        if isinstance(task, Cover):
            self._rig.cover(task.inputs)
        elif task == "pass the deck":
            self._rig.draw(NEW_DECK)
        elif task == "deal a round":
            self._deal_a_round()

    def confirm(self, question: str, task: Task | None = None) -> bool:
        if isinstance(task, Lamp):
            deadline = time.monotonic() + self._rig.patience
            while self._rig.lit() != {task} and time.monotonic() < deadline:
                self._rig.pass_time(0.01)
            super().tell(f"  [Lit: {', '.join(sorted(map(str, self._rig.lit()))) or 'none'}]")
        return super().confirm(question)

    def _deal_a_round(self) -> None:
        file = self._rig.file
        rules = self._rig.settings.rules
        places = judge.places(file.deal, list(range(1, file.table.seats + 1)), rules.extra_cards_for(rules.side))
        cards = Random().sample(DECK, len(places))
        if isinstance(file.reader, Codes):
            self._rig.pass_time(file.reader.seconds_to_forget)  # The deck's last cards would be taken for repeats.
        self._rig.draw(cards)
        hands: dict[Owner, dict[int, str]] = {}
        for (owner, position, _), card in zip(places, cards, strict=True):
            hands.setdefault(owner, {})[position] = card
        hands.pop("burn", None)
        for owner, hand in hands.items():
            name = f"Seat {owner}" if isinstance(owner, int) else f"The {owner}"
            super().tell(f"  [{name} has {' '.join(hand[position] for position in sorted(hand))}]")


def rehearse(table: HouseTable, only: list[Part], patience: float) -> Outcome:
    with closing(WiredRig()) as rig:
        rig.set_up(table.spec)
        terminal = _RehearsedTerminal(rig)
        terminal.tell(
            "This is a rehearsal. Chips and cards are handled for you, and what you would see is in brackets."
        )
        with probing(rig.file, takes_packets=True) as probe:
            commissioning = Commissioning(rig.settings, rig.settings.rules, probe, terminal, patience)
            return walk_through(commissioning, only or list(Part))[0]
