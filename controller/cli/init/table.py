"""The questions about a table: how it deals, its devices, and what is wired to each pin."""

import re
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from controller.cli.init.flags import Flags
from controller.cli.init.house import NONE, House, value_of
from controller.cli.learn import learn_a_deck
from controller.cli.questions import AnswerT, Questions
from controller.game.round.deal import DealOrder
from controller.game.terms import MAX_SEATS, Spot, Wager
from controller.house import code_file
from controller.ops.setting_up import devices, learning
from controller.ops.setting_up.devices import Device, Offer
from controller.ops.setting_up.files import Sections, heading_of
from controller.ops.setting_up.learning import SensorFinder, Wire, Wires
from controller.problem import Problem
from controller.table.wiring import DOOR, NEXT, Lamp, Wired
from controller.validation import checked_label
from drivers.code_reader import Codes

_LEARN, _IN_ORDER, _OWN_CODES = "learn", "in-order", "codes.toml"
_INSTRUCTIONS: dict[Wired, str] = {NEXT: "Hold NEXT down.", DOOR: "Shut the cabinet's door."}


@dataclass(frozen=True)
class TableQuestions:
    """Asks about one table. `folder` is where the table file will be."""

    questions: Questions
    flags: Flags
    house: House
    folder: Path

    def sections(self, data: Path) -> Sections:
        """The sections of the table's file.

        Everything is asked before the felt is walked, so that no wrong answer wastes that.
        """
        ask = self.questions.ask
        flags = self.flags
        house = self.house
        table = ask("--table", flags.table, "The table's id", partial(checked_label, "name"), "UTH-1")
        seats = ask("--seats", flags.seats, "Seats", _seats, "6")
        deal = self._deal()
        reader = self._choose("--reader", flags.reader, "The card reader", devices.readers(), _reader)
        codes = self._codes(reader)
        sensors = self._boards("--sensors", flags.sensors, "Sensors", devices.sensor_boards, devices.read_sensors)
        if not sensors:
            raise Problem("--sensors: a table needs a board for its betting spots.")
        lamps = self._boards("--lamps", flags.lamps, "Lamps", devices.lamp_boards, devices.read_lamps)
        wires = self._wires(seats, _without_pins_of(lamps, sensors), lamps)
        return {
            "table": {"id": table, "mode": house.mode, "seats": seats, "rules": house.rules_named, "data": str(data)},
            **house.sections,
            "deal": deal,
            "reader": reader.as_toml | ({"codes": self._code_file(reader, codes)} if codes else {}),
            **{heading_of("inputs", name): learning.section_of(name, each, wires) for name, each in sensors.items()},
            **{heading_of("outputs", name): learning.section_of(name, each, wires) for name, each in lamps.items()},
        }

    def _deal(self) -> dict[str, Any]:
        asked: dict[str, tuple[str, str, Callable[[str], object]]] = {
            "hands": ("Hands are dealt singly, or in packets", "singly", str),
            "board": ("The board is dealt after_hands, first, or by_street", "after_hands", str),
            "burn_before": ("A card is burnt before any of hands, flop and turn, or none", NONE, _listed),
            "spread": ("The place where each board card lands, in the order drawn", "1,2,3,4,5", _listed),
        }
        return {
            key: self.questions.ask(
                f"--{key.replace('_', '-')}",
                getattr(self.flags, key),
                question,
                partial(_of_the_deal, key, read),
                default,
            )
            for key, (question, default, read) in asked.items()
        }

    def _choose(
        self,
        flag: str,
        given: str | None,
        what: str,
        found: Iterable[Offer],
        read: Callable[[str], AnswerT],
        default: str | None = None,
    ) -> AnswerT:
        offers = {str(number): offer for number, offer in enumerate(found, start=1)} if given is None else {}
        for number, offer in offers.items():
            print(f"  {number:>2}  {offer.what}: {offer.written}")
        question = f"{what}: {'a number from that list, or ' if offers else ''}its driver and keys"
        return self.questions.ask(
            flag, given, question, lambda answer: read(offers[answer].written if answer in offers else answer), default
        )

    def _boards(
        self,
        flag: str,
        given: list[str] | None,
        kind: str,
        found: Callable[[], Iterable[Offer]],
        read: Callable[[str], Device],
    ) -> dict[str, Device]:
        """Asks for boards of one kind, and returns them by the name that each gets in the table file."""
        boards: dict[str, Device] = {}
        answers = iter([*given, NONE] if given else [])
        while True:
            what = f"Another board of {kind.lower()}, or none" if boards else f"The board of {kind.lower()}, or none"
            default = NONE if boards else None
            board = self._choose(flag, next(answers, None), what, found(), partial(_unless_none, read), default)
            if not board:
                return boards
            boards[f"{kind} {len(boards) + 1}" if boards else kind] = board

    def _codes(self, reader: Device) -> str | None:
        if reader.keys["driver"] not in ("keyboard", "codes"):
            return None
        question = f"Its codes: {_LEARN} them from a deck now, name a code file, or take the shipped barcode"
        return self.questions.ask(
            "--codes", self.flags.codes or reader.keys.get("codes"), question, _code_source, _LEARN
        )

    def _code_file(self, reader: Device, source: str) -> str:
        if source != _LEARN:
            return source
        learning_reader: Codes = reader.reader(codes=_OWN_CODES)
        learn_a_deck(learning_reader, self.folder / _OWN_CODES)
        return _OWN_CODES

    def _wires(self, seats: int, sensors: dict[str, Device], lamps: dict[str, Device]) -> Wires:
        questions = self.questions
        flags = self.flags
        rules = self.house.rules
        wagers = [wager for wager in rules.wagers if wager != Wager.JACKPOT or rules.jackpot.offered]
        inputs: list[Wired] = [Spot(seat, wager) for seat in range(1, seats + 1) for wager in wagers]
        if questions.confirm("--button", flags.button, "Is there a button for NEXT?", default=True):
            inputs.append(NEXT)
        if questions.confirm("--door", flags.door, "Has the cabinet's door a switch?", default=True):
            inputs.append(DOOR)
        outputs = [*(Lamp(seat) for seat in range(1, seats + 1) if rules.jackpot.offered), Lamp(None)] if lamps else []
        question = f"The wiring: {_LEARN} it as each spot is covered, or take the pins {_IN_ORDER}"
        if questions.ask("--wiring", flags.wiring, question, _way_of_wiring, _LEARN) == _IN_ORDER:
            return learning.in_order(inputs, sensors) | learning.in_order(outputs, lamps)
        return self._learn_the_sensors(inputs, sensors) | self._learn_the_lamps(outputs, lamps)

    def _learn_the_sensors(self, inputs: list[Wired], sensors: dict[str, Device]) -> Wires:
        opened = ", and open the cabinet" if DOOR in inputs else ""
        self.questions.ask("--yes", None, f"Take every chip off the felt{opened}. Then press Enter", str, "")
        with learning.finding_sensors(sensors) as finder:
            print("Seat 1 is at the dealer's left. Each chip can stay where it is put.")
            found = {wired: self._find(finder, wired) for wired in inputs}
        return {wired: wire for wired, wire in found.items() if wire}

    def _find(self, finder: SensorFinder, wired: Wired) -> Wire | None:
        while True:
            print(_INSTRUCTIONS.get(wired, f"Put a chip on {wired}."), flush=True)
            if wire := finder.next_change(self.flags.patience):
                print(f"  That is pin {wire.pin} of {wire.board}.")
                return wire
            if self.questions.confirm("--wiring", None, f"{finder.why_none} Try again?"):
                continue
            if isinstance(wired, Spot) and wired.wager in (Wager.ANTE, Wager.BLIND, Wager.PLAY):
                raise Problem(f"A table needs a sensor at {wired}. Nothing was written.")
            return None

    def _learn_the_lamps(self, outputs: list[Lamp], lamps: dict[str, Device]) -> Wires:
        left = {str(lamp.seat or "alert"): lamp for lamp in outputs}
        wires = Wires()
        for name, board in lamps.items():
            with closing(learning.each_lamp_lit(name, board)) as lit:
                while left and (wire := next(lit, None)):
                    question = f"Which lamp is lit: {', '.join(left)} or {NONE}"
                    answer = self.questions.ask("--wiring", None, question, partial(_one_of, [*left, NONE]))
                    if answer != NONE:
                        wires[left.pop(answer)] = wire
        return wires


def _seats(answer: str) -> int:
    return int(_one_of([str(count) for count in range(1, MAX_SEATS + 1)], answer))


def _one_of(choices: list[str], answer: str) -> str:
    if answer.lower() not in choices:
        raise Problem(f"Answer one of {', '.join(choices)}.")
    return answer.lower()


def _way_of_wiring(answer: str) -> str:
    return _one_of([_LEARN, _IN_ORDER], answer.replace(" ", "-"))


def _listed(answer: str) -> list[str | int]:
    words = [word for word in re.findall(r"\w+", answer.lower()) if word not in (NONE, "and")]
    return [int(word) if word.isdecimal() else word for word in words]


def _of_the_deal(key: str, read: Callable[[str], object], answer: str) -> Any:
    return value_of(DealOrder, key, read(answer))


def _reader(answer: str) -> Device:
    device = devices.read_device(answer)
    device.reader(**{"codes": "barcode"} if device.keys["driver"] in ("keyboard", "codes") else {})
    return device


def _code_source(answer: str) -> str:
    if answer.lower() in (_LEARN, *code_file.SHIPPED):
        return answer.lower()
    code_file.read_codes(Path(answer))
    return str(Path(answer).absolute())


def _unless_none(read: Callable[[str], Device], answer: str) -> Device | None:
    return None if answer.lower() == NONE else read(answer)


def _without_pins_of(lamps: dict[str, Device], sensors: dict[str, Device]) -> dict[str, Device]:
    """The sensor boards without the pins that lamps have, since the header may have both."""
    taken = {(board.lamps([]).hardware, pin) for board in lamps.values() for pin in board.pins}
    return {
        name: Device(board.keys, [pin for pin in board.pins if (board.sensors([]).hardware, pin) not in taken])
        for name, board in sensors.items()
    }
