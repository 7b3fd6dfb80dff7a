"""The cases for each fault of the table's devices, its daemon and its machine. They rely on no display's language."""

from collections.abc import Iterator

from controller.game.terms import Spot
from controller.table.wiring import NEXT, Lamp
from drivers.code_reader import CodeReader, Codes
from drivers.keyboard_reader import KeyboardReader
from drivers.shuffler import Shuffler
from hil.acceptance.case import Case
from hil.acceptance.deals import Deal
from hil.acceptance.house import HouseTable
from hil.acceptance.round import Box, Round

_FLUSH = Deal.of("Ad 2d", "Qd 8d 3d 5s Jc", "Js 9c")
# A rig cannot be trusted to make a pulse, or a second press, inside a shorter time.
_LEAST_DWELL_MS, _LEAST_HOLD_OFF_MS = 200, 500


def cases(table: HouseTable) -> Iterator[Case]:
    faults = _Faults(table)
    for kind in (faults.of_any_reader, faults.of_this_reader, faults.of_the_boards, faults.of_the_machine):
        yield from kind()


class _Faults:
    """The faults' cases.

    Each strikes one round in mid-deal, just before the box's second card. Most must then settle as usual.
    """

    def __init__(self, table: HouseTable) -> None:
        self._table = table
        self._has_jackpot = table.rules["jackpot"]["offered"]
        self._round = Round(table, {1: Box(_FLUSH.hole, jackpot=self._has_jackpot)}, _FLUSH.board, _FLUSH.dealer)
        cards = self._round.first_cards
        self._out = cards.index(_FLUSH.hole[1])
        self._before = cards[: self._out]
        self._after = cards[self._out :]
        self._begun = [*self._round.bets(), *Round.deal(self._before)]
        self._recount = ["expect hold H2", f"key confirm_count count={self._out}"]
        # A shuffler sends again whatever was not stored, so a gap in its line needs no count.
        self._after_a_gap = [] if isinstance(table.file.reader, Shuffler) else self._recount
        self._confirming = [] if isinstance(table.file.reader, Shuffler) else ["expect hold H9", "confirm cards"]

    def of_any_reader(self) -> Iterator[Case]:
        reader = self._table.file.reader
        spare = self._round.spare_cards[-1]
        yield self._keyed("reader-misread", "A misread card keeps its place, and is keyed at showdown", "deal ??")
        out_of_range = [f"wait {reader.seconds_to_forget}"] if isinstance(reader, Codes) else []
        twice = [*out_of_range, f"deal {self._before[0]}", "expect hold H3", "expect hidden"]
        yield self._voided("reader-duplicate", "The same card twice holds the round", *twice)
        early = ["bet 1", f"deal {spare}", "expect hold H1", "key drop_cards", "expect hold none"]
        yield _case("reader-early-card", "A card during betting holds the table", early)
        unplugged = ["unplug reader", "replug reader", *self._after_a_gap]
        yield self._survived("reader-unplugged", "The reader is unplugged in a deal", *unplugged)

    def of_this_reader(self) -> Iterator[Case]:
        if isinstance(reader := self._table.file.reader, Shuffler):
            yield self._voided("reader-jam", "A jam in the deal is a misdeal", "shuffler jams", "expect hold H6")
            short = ["shuffler counts 51", "expect hold H7"]
            yield self._voided("reader-short-deck", "A deck of 51 cards ends the round", *short)
            yield self._survived("reader-reboot", "The shuffler restarts in a deal", "shuffler reboots", *self._recount)
            yield self._survived("reader-noise", "A noisy line loses no card", "shuffler crackles")
            return
        if isinstance(reader, KeyboardReader):
            return  # Some send no Enter, so half a code is an unread card like any other.
        half = "10" if isinstance(reader, CodeReader) else " [Manual Burn Cards]<Ca"
        cut_short = [f'send "{half}"', "expect hold H2", f"key confirm_count count={self._out + 1}"]
        yield self._keyed("reader-cut-short", "Half a record holds the deal until the cards are counted", *cut_short)

    def of_the_boards(self) -> Iterator[Case]:
        table = self._table
        timing = self._table.file.timing
        lost = ["unplug sensors", "expect decision 1 check", "replug sensors"]
        yield self._survived("sensors-unplugged", "A lost board is not taken for a fold", *lost)
        stuck = ["place 1 play", "stick 1 play", "clear", "bet 1", "key set_service seat=1 wager=play in_service=false"]
        stuck += ["key set_spot seat=1 wager=play chip=false", "next", "expect wagers 1 ante blind"]
        yield _case("sensors-stuck", "A spot that is stuck on is put out of service", stuck)
        missed = ["stick 1 blind", "bet 1", "key set_spot seat=1 wager=blind chip=true", "next"]
        yield _case(
            "sensors-missed-chip", "A chip that is not sensed is keyed", [*missed, "expect wagers 1 ante blind"]
        )
        if timing.dwell_ms >= _LEAST_DWELL_MS:
            bounce = ["bounce 1 ante", "expect chips 1 ante", "bounce 1 ante", "expect chips 1"]
            yield _case("sensors-bounce", "A chip that bounces counts once", bounce)
        side = table.settings.rules.side_names[0]
        if timing.dwell_ms >= _LEAST_DWELL_MS and {Lamp(None), Spot(1, side)} <= table.wired:
            passing = ["bet 1", "next", f"wave 1 {side}", "expect lamps none"]
            yield _case("sensors-passing-hand", "A hand that passes over a spot raises no alert", passing)
        if timing.hold_off_ms >= _LEAST_HOLD_OFF_MS and NEXT in table.wired:
            twice = [*self._round.bets(), *Round.deal(self._round.first_cards), "press twice", "wait 0.5"]
            yield _case("sensors-double-press", "Two quick presses of NEXT are one step", [*twice, "expect phase flop"])
        if table.file.outputs:
            relit = ["expect lamps 1"] if self._has_jackpot and Lamp(1) in table.wired else []
            yield self._survived("lamps-unplugged", "The lamps are unplugged", "unplug lamps", "replug lamps", *relit)

    def of_the_machine(self) -> Iterator[Case]:
        if self._has_jackpot:
            cut_off = ["unplug jackpot", "replug jackpot"]
            yield self._survived("ledger-unreachable", "A wager counts once though the ledger is cut off", *cut_off)
        upsets = {"kill": "The daemon is killed", "hang": "The daemon hangs", "cut power": "The power is cut"}
        for step, what in upsets.items():
            kept = [step, f"expect out {self._out}", *self._after_a_gap]
            yield self._survived(f"machine-{step.replace(' ', '-')}", f"{what} in a deal", *kept)
        full = ["fill disk", "place 1 play", "expect hold H12", "lift 1 play", "free disk", *self._after_a_gap]
        yield self._survived("machine-full-disk", "The disk fills in a deal", *full)
        jumps = ["jump clock -86400", "expect hold none", "jump clock 86400"]
        yield self._survived("machine-clock-jump", "The clock jumps back a day, and on again", *jumps)

    def _survived(self, name: str, title: str, *fault: str) -> Case:
        confirming = self._confirming if "expect hold H2" in fault else []
        rest = [*Round.deal(self._after), *self._round.streets(), *confirming, *self._round.showdown()]
        return _case(name, title, [*self._begun, *fault, *rest], self._round)

    def _keyed(self, name: str, title: str, *fault: str) -> Case:
        """A case in which the fault takes the place of the box's second card, which is then keyed."""
        keying = ["expect hold H9", f'approve key_cards seats.1="?? {_FLUSH.hole[1]}"', *self._confirming]
        rest = [*Round.deal(self._after[1:]), *self._round.streets(), *keying, *self._round.showdown()]
        return _case(name, title, [*self._begun, *fault, *rest], self._round)

    def _voided(self, name: str, title: str, *fault: str) -> Case:
        return _case(name, title, [*self._begun, *fault, "approve void reason=Acceptance", "expect record void"])


def _case(name: str, title: str, steps: list[str], round_: Round | None = None) -> Case:
    return Case(f"fault-{name}", title, steps, round_, (name.partition("-")[0],))
