"""Proving a table before its first round, with a person at the felt."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal, Protocol

from controller.game.cards import NEW_DECK, NEW_DECK_ORDER, Card, parse_cards, write_cards
from controller.game.money import write_odds, write_pay
from controller.game.round.deal import hand_of
from controller.game.round.setup import Setup
from controller.game.rules import Rules
from controller.game.rules.side_wagers import SideWager
from controller.game.terms import Owner, spoken
from controller.game.view.shape import Lamps
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.pools import Pools
from controller.jackpot.schema import LEDGER
from controller.ops.probe import Probe
from controller.table.settings import Settings
from controller.table.wiring import NEXT, Input, Lamp, inputs_of, lamps_of
from controller.validation import Model

Outcome = Literal["pass", "partial", "fail", "incomplete"]


class Part(StrEnum):
    SPOTS = "spots"
    LAMPS = "lamps"
    DECK = "deck"
    DEAL = "deal"
    RULES = "rules"
    LIMITS = "limits"
    POOLS = "pools"

    @property
    def needs_devices(self) -> bool:
        return self in (Part.SPOTS, Part.LAMPS, Part.DECK, Part.DEAL)


@dataclass(frozen=True)
class Cover:
    """The task of covering these sensors, and no others."""

    inputs: tuple[Input, ...] = ()


# What an instruction asks of a person's hands and eyes, so that a rehearsal can do it for them.
Task = Cover | Lamp | Literal["pass the deck", "deal a round"]


class Technician(Protocol):
    def tell(self, instruction: str, task: Task | None = None) -> None: ...
    def confirm(self, question: str, task: Task | None = None) -> bool: ...
    def ask(self, question: str) -> str: ...


class Check(Model):
    name: str
    fault: str | None


class Certificate(Model):
    """The record of one commissioning.

    `incomplete` is a run that was cut short, or lost a device: it says nothing about what was not reached. `partial` is
    a run of only some `parts`, all of which passed.
    """

    format: int = 1
    outcome: Outcome
    parts: list[Part]
    technician: str
    finished_at: datetime
    release: str
    setup: Setup
    checks: list[Check]


def outcome_of(checks: list[Check], parts: Collection[Part], is_finished: bool) -> Outcome:
    if any(check.fault for check in checks):
        return "fail"
    if not is_finished:
        return "incomplete"
    return "pass" if set(parts) == set(Part) else "partial"


class DeviceMissing(Exception):
    pass


@dataclass(frozen=True)
class Commissioning:
    """One walk through a table. `rules` are those in force, with any limits that a supervisor has posted."""

    settings: Settings
    rules: Rules
    probe: Probe
    technician: Technician
    patience: float

    def checks(self, parts: Collection[Part]) -> Iterator[Check]:
        """Makes each check of those parts. Raises DeviceMissing, since no check means anything without its device."""
        walks = (self._spots, self._lamps, self._deck, self._deal, self._rules, self._limits, self._pools)
        for part, walk in zip(Part, walks, strict=True):
            if part in parts:
                self._require_devices(part)
                for name, fault in walk():
                    self._require_devices(part)
                    yield Check(name=name, fault=fault)

    def _require_devices(self, part: Part) -> None:
        for name, fault in self.probe.wait_for_devices().items() if part.needs_devices else ():
            if fault:
                raise DeviceMissing(f"{name}: {fault}")

    def _wait(self, until: Callable[[], object]) -> bool:
        return self.probe.wait(until, self.patience)

    def _spots(self) -> Iterator[tuple[str, str | None]]:
        self.technician.tell("Take every chip off the felt.", Cover())
        self._wait(lambda: not self.probe.active)
        stuck = self.probe.active
        wired = [each for board in self.settings.file.inputs.values() for each, _ in inputs_of(board)]
        for each in sorted(wired, key=lambda each: (each == NEXT, str(each))):
            fault = "It reads as covered while empty. Check its polarity." if each in stuck else self._try(each, stuck)
            stuck = self.probe.active
            yield str(each), fault

    def _try(self, wired: Input, stuck: set[Input]) -> str | None:
        self.technician.tell("Hold NEXT down." if wired == NEXT else f"Put a chip on {wired}.", Cover((wired,)))
        if not self._wait(lambda: self.probe.active - stuck):
            return "Nothing was sensed. Check the sensor and its wire."
        others = self.probe.active - stuck - {wired}
        self.technician.tell("Let go." if wired == NEXT else "Take it off.", Cover())
        released = self._wait(lambda: self.probe.active <= stuck)
        if others:
            return f"It was sensed as {', '.join(sorted(map(str, others)))}. Check for crossed wires."
        return None if released else "It stays covered. Check the sensor."

    def _lamps(self) -> Iterator[tuple[str, str | None]]:
        lamps: list[Lamp] = [lamp for board in self.settings.file.outputs.values() for lamp, _ in lamps_of(board)]
        for lamp in lamps:
            self.probe.lamps = Lamps([lamp.seat] if lamp.seat else [], alert=lamp.seat is None)
            is_right = self.technician.confirm(f"Is {lamp} lit, and no other?", lamp)
            yield str(lamp), None if is_right else "It is dark, or another is lit. Check its wire and polarity."
        self.probe.lamps = Lamps([], False)

    def _read(self, count: int, instruction: str, task: Task) -> list[str | None]:
        self.probe.cards.clear()
        self.technician.tell(instruction, task)
        while (seen := len(self.probe.cards)) < count and self._wait(lambda: len(self.probe.cards) > seen):
            pass
        return [*self.probe.cards]

    def _deck(self) -> Iterator[tuple[str, str | None]]:
        if self.settings.setup.reader_resends:
            # A shuffler cannot keep an order. The round that is dealt face up checks that it names cards truly.
            read = self._read(len(NEW_DECK), "Pass a whole deck through the shuffler.", "pass the deck")
            missing = write_cards(card for card in NEW_DECK if card not in read)
            yield "All 52 cards", f"It did not read {missing}." if missing else None
            return
        read = self._read(len(NEW_DECK), f"Pass a whole deck through the reader: {NEW_DECK_ORDER}.", "pass the deck")
        wrong = [f"{card} as {got or 'nothing'}" for card, got in zip(NEW_DECK, read, strict=False) if got != card]
        if len(read) != len(NEW_DECK):
            yield "All 52 cards", f"{len(read)} were read."
        else:
            yield "All 52 cards", f"It read {', '.join(wrong)}." if wrong else None

    def _deal(self) -> Iterator[tuple[str, str | None]]:
        """Checks the dealing order. The technician types what lies on the felt without being shown what to expect."""
        seats = range(1, self.settings.file.table.seats + 1)
        plan = self.settings.file.deal.plan(seats, extra_cards := self.rules.extra_cards_for(self.rules.side))
        instruction = "Shuffle. Deal one whole round to every seat, face up, as this house deals."
        if extra_cards:
            instruction += f" Deal the {extra_cards} extra cards straight after the board."
        read = self._read(len(plan), instruction, "deal a round")
        if len(read) != len(plan):
            yield "Dealing order", f"{len(read)} cards were read, and this order has {len(plan)}. Check the burns."
            return
        hands: dict[Owner, str] = {seat: f"seat {seat}'s cards" for seat in seats}
        hands |= {"dealer": "the dealer's cards", "board": "the board: flop from left to right, turn, river"}
        if extra_cards:
            hands["extra"] = "the extra cards"
        for owner, name in hands.items():
            expected = [Card(card) if card else None for card in hand_of(owner, plan, read)]
            typed = self._typed(f"Type {name}", len(expected))
            is_right = typed == expected if owner == "board" else set(typed) == set(expected)
            key = "deal.spread" if set(typed) == set(expected) else "[deal]"
            fault = f"The table expected {write_cards(expected)}. Check {key} in the table file."
            yield f"Dealing order: {name.partition(':')[0]}", None if is_right else fault

    def _typed(self, question: str, count: int) -> list[Card | None]:
        while True:
            try:
                cards = parse_cards(self.technician.ask(question))
                if len(cards) == count and all(cards):
                    return list(cards)
                self.technician.tell(f"That needs {count} cards.")
            except ValueError as error:
                self.technician.tell(str(error))

    def _rules(self) -> Iterator[tuple[str, str | None]]:
        for name, says in self._printed_rules().items():
            agrees = self.technician.confirm(f"Do the felt and the posted rules agree? {name}: {says}.")
            yield f"Rules: {name}", None if agrees else f"The rule file says: {says}."

    def _limits(self) -> Iterator[tuple[str, str | None]]:
        money = self.settings.file.currency.format
        names = {key: each.name for key, each in self.rules.side_wagers.items()}
        for wager, (least, most) in self.rules.ranges.items():
            name = names.get(wager) or spoken(wager)
            says = f"{money(least)} to {money(most)}"
            agrees = self.technician.confirm(f"Does the table's placard agree? {name}: {says}.")
            yield f"Limits: {name}", None if agrees else f"The table's limits are {says}."

    def _pools(self) -> Iterator[tuple[str, str | None]]:
        if not self.rules.jackpot.offered:
            return
        if self.settings.file.link:
            question = "This table's pools are its server's. Does `uth jackpot status` there show the approved ones?"
            yield "Pools", None if self.technician.confirm(question) else "Change them with `uth jackpot set` there."
            return
        pools, remedy = self._pools_in_force()
        for name, pool in pools.items():
            says = pool.in_words(self.settings.file.currency)
            agrees = self.technician.confirm(f"Is this the pool that was approved? {spoken(name)}: {says}.")
            yield f"Pools: {spoken(name)}", None if agrees else f"It has {says}. {remedy}"

    def _pools_in_force(self) -> tuple[Pools, str]:
        """The pools' settings, and how they are changed.

        Once a ledger has been opened, the table file no longer sets them.
        """
        if not LEDGER.exists_in(self.settings.data):
            return self.settings.pools, "Change [pools] in the table file."
        with reading_ledger(self.settings.site) as ledger:
            opened = ledger.head.pools
        pools = {name: opened.get(name, pool) for name, pool in self.settings.pools.items()}
        return pools, "Change it with `uth jackpot set`."

    def _printed_rules(self) -> dict[str, str]:
        rules = self.settings.rules
        money = self.settings.file.currency.format
        jackpot = rules.jackpot
        rows = ", ".join(
            f"{row.hand_in_words} {jackpot.prize_of(row)}{f' with envy of {money(row.envy)}' if row.envy else ''}"
            for row in jackpot.rows
        )
        paytables = {"Blind": ", ".join(f"{spoken(hand)} {write_odds(odds)}" for hand, odds in rules.blind.items())}
        paytables |= {wager.name: _printed(wager) for wager in rules.side_wagers.values()}
        return paytables | {
            "Jackpot": f"a stake of {money(jackpot.stake)}; {rows}" if jackpot.offered else "none",
            "Play before the flop": " or ".join(f"{size}x" for size in rules.preflop),
            "No pair": "only the Ante is in action" if rules.no_pair == "ante_only" else "the Ante pushes",
            "Folds": "on the river only" if rules.fold == "river_only" else "on any street",
            "Boxes for one player": str(rules.boxes_per_player),
            "Cap": money(rules.cap) if rules.cap else "none",
        }


def _printed(wager: SideWager) -> str:
    rows = (f"{row if wager.cards == 'hole' else spoken(row)} {write_pay(odds)}" for row, odds in wager.pays.items())
    return f"on {wager.cards_in_words}; {', '.join(rows)}"
