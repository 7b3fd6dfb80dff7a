"""One table's life under faults, from one seed."""

import gc
from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from controller.game.money import MICRO
from controller.game.refusal import Refused
from controller.game.results.record import Record
from controller.game.round.phases import Phase
from controller.game.view import View
from controller.game.wording import Faulted, Refusal
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.schema import LEDGER
from controller.journal.chain import check_chain
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.storage.site import Site
from controller.table.service import configure_logs
from hil import judge
from hil.invariants import Violation, check_ledger, check_table, progress_of
from hil.rigs.rig import TableSpec
from hil.soak.dealer import SoakDealer, is_told
from hil.soak.faulty_rig import Crash, FaultyRig
from hil.soak.truth import Truth

ROUNDS_A_SEED = 250
EXCUSES = "Wrong cards that no table could detect"
VERDICT = "no other wrong result was shown, nothing was lost, and every ledger balanced."

_MOST_MOVES = 300
_ORDERS: list[dict[str, Any]] = [
    {},
    {"hands": "packets", "board": "first"},
    {"board": "by_street", "burn_before": ["flop", "turn"]},
    {"hands": "packets", "burn_before": ["hands", "turn"], "spread": [3, 2, 1, 5, 4]},
]
_IN_MEMORY = Path("/dev/shm")


@dataclass
class Tally:
    rounds: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    undetectable: Counter[str] = field(default_factory=Counter)
    failure: str | None = None

    def add(self, other: "Tally") -> None:
        self.rounds += other.rounds
        self.faults += other.faults
        self.undetectable += other.undetectable


def prepare_worker() -> None:
    configure_logs("critical")
    gc.set_threshold(50_000)  # A tenth of a soak's time went on collecting garbage.


def scratch_folder() -> TemporaryDirectory[str]:
    """A folder in memory, if there is one.

    A crash here loses the process and not the page cache, so a real disk would add only time.
    """
    return TemporaryDirectory(prefix="uth-", dir=_IN_MEMORY if _IN_MEMORY.is_dir() else None)


def soak(seed: int, rounds: int) -> Tally:
    random = Random(seed)
    tally = Tally()
    rules = random.choice(("standard", "standard", "three-pool", "multi-box", "one-meter", "side-bets", "six-card"))
    with scratch_folder() as data, closing(FaultyRig()) as rig:
        rig.set_up(TableSpec({"table": {"rules": rules, "data": data}, "deal": random.choice(_ORDERS)}))
        session = _Session(rig, random, tally)
        try:
            for _ in range(rounds):
                session.play_round()
            session.close_the_books(replay=seed % 20 == 1)
        except Exception as error:
            cause = str(error) if isinstance(error, Violation | Problem) else repr(error)
            again = f"uth hil soak --seed {seed} --rounds {min(rounds, session.number)}"
            tally.failure = f"Round {session.number}: {cause}\n{session.account()}\nTo replay it: {again}"
    return tally


class _Session:
    def __init__(self, rig: FaultyRig, random: Random, tally: Tally) -> None:
        self._rig = rig
        self._random = random
        self._tally = tally
        self._dealer = SoakDealer(rig, random, tally.faults)
        self._rules = judge.described(rig.settings.rules)
        self._meters = {name: pool.seed for name, pool in rig.settings.pools.items()}
        self._staked = self._won = self._handed_over = 0
        self._screens: list[View] = []
        self.number = 0
        self._dealer.crew.open()
        self._take_screens()

    def _take_screens(self) -> list[View]:
        """The screens since the last look. The next look begins with the last of them."""
        shown = self._rig.shown
        return [shown.popleft().view for _ in range(len(shown) - 1)] + [shown[0].view]

    def account(self) -> str:
        lines = [
            f"  {each.phase:<9}{each.prompt.hold or '':<4}{each.cards_out:>2} out  {each.prompt.text}"
            for each in self._screens
        ]
        shown = [line for line, before in zip(lines, ["", *lines], strict=False) if line != before]
        return "\n".join(shown[-25:])

    def play_round(self) -> None:
        rig = self._rig
        self.number += 1
        self._screens = []
        self._dealer.begin(truth := Truth.shuffle(self._rules, rig.settings.file.deal, self._random))
        self._is_locked = self._was_cut_off = self._was_fooled = False
        for _ in range(_MOST_MOVES):
            self._move()
            self._watch(truth)
            if rig.view.felt.number > self.number:
                return self._book(truth, rig.journal.read.versions(self.number)[0].record)
        raise Violation("The round never ends.")

    def _move(self) -> None:
        rig = self._rig
        try:
            self._dealer.move()
        except Refused as refusal:
            if not (rig.view.prompt.hold or refusal.why.says(Refusal.CANNOT_STORE)):
                raise Violation(f"The dealer was refused: {refusal}") from None
        except Crash as crash:
            self._tally.faults[f"crash {crash}"] += 1
            shown = rig.view
            rig.commit_lies = False
            rig.broken.discard("journal")
            rig.restart()
            if progress_of(rig.view) < progress_of(shown):
                raise Violation(f"A crash {crash} lost what had been shown.") from None

    def _watch(self, truth: Truth) -> None:
        for view in self._take_screens():
            if view.felt.number != self.number or (self._screens and view is self._screens[-1]):
                continue
            self._screens.append(view)
            self._was_cut_off |= is_told(view, Faulted.OF_THE_JACKPOT)
            if view.phase is not Phase.BETTING and not self._is_locked:
                self._see_the_lock(truth, view)
            if view.phase is Phase.SHOWDOWN:
                self._judge(truth, truth.disagreement(view))
                if wrong := _misreckoning(view, self._rules):
                    raise Violation(f"A wrong amount is shown: {wrong}.")
            elif _shows_a_face(view):
                raise Violation("A card is shown before the showdown.")

    def _see_the_lock(self, truth: Truth, view: View) -> None:
        """Notes which bets were locked.

        A jackpot chip is handed back only if the display said that none could be taken.
        """
        self._is_locked = True
        for seat, box in truth.boxes.items():
            box.jackpot &= seat in view.lamps.jackpot or not self._was_cut_off
        if view.lamps.jackpot != [seat for seat, box in truth.boxes.items() if box.jackpot]:
            raise Violation(f"The jackpot lamps of seats {view.lamps.jackpot} are lit, which is not how the chips lay.")

    def _judge(self, truth: Truth, wrong: str | None) -> None:
        if wrong and not truth.excuse:
            raise Violation(f"A wrong result is shown unflagged: {wrong}.")
        if wrong and truth.excuse and not self._was_fooled:
            self._was_fooled = True
            self._tally.undetectable[truth.excuse] += 1

    def _book(self, truth: Truth, record: Record) -> None:
        self._tally.rounds[record.status] += 1
        if record.result:
            self._judge(truth, next(filter(None, map(truth.miscall, record.result.seats)), None))
            self._count_the_jackpot(truth, record)
        view = self._rig.view
        if view.meters and not (view.prompt.hold or any(each.kind == "fault" for each in view.notices)):
            self._compare_meters(view)

    def _count_the_jackpot(self, truth: Truth, record: Record) -> None:
        """Counts a round's jackpot money by the recorded cards, which were paid on even if the reader was fooled."""
        staked = sum(box.jackpot for box in truth.boxes.values()) * self._rules["jackpot"]["stake"]
        live = [seat for seat in record.round.seats if judge.is_live(self._rules, truth.boxes[seat.seat])]
        rows = {seat.seat: judge.row_of(self._rules, _faces(seat.cards), _faces(record.round.board)) for seat in live}
        winners = {seat: row for seat, row in rows.items() if row}
        due = Counter({seat: judge.from_the_house(self._rules, seat, winners) for seat in rows})
        pooled = set[int]()
        for name, pool in self._rig.settings.pools.items():
            meter = self._meters[name] + staked * pool.contribution // MICRO
            due.update(taken := judge.from_a_pool(name, meter, winners))
            self._meters[name] = max(pool.seed, meter - sum(taken.values()))
            pooled |= taken.keys()
        handed = Counter({award.seat: award.handed_over or 0 for award in record.awards})
        may_be_short = pooled if self._was_cut_off else set()
        if handed - due or (due - handed).keys() - may_be_short:
            raise Violation(f"The jackpot hands over {dict(handed)}, and {dict(due)} was won.")
        self._staked += staked
        self._won += due.total()
        self._handed_over += handed.total()
        for seat in handed:
            from_the_house = "a fixed award" if seat in winners else "envy"
            self._tally.rounds["paid a pool" if seat in pooled else f"paid {from_the_house}"] += 1

    def _compare_meters(self, view: View) -> None:
        if view.meters != self._meters:
            raise Violation(f"The meters are {[*view.meters.values()]}, and should be {[*self._meters.values()]}.")

    def close_the_books(self, replay: bool) -> None:
        rig = self._rig
        rig.fuse = None
        rig.commit_lies = False
        rig.broken.clear()
        rig.restart()
        if rig.view.meters:
            self._compare_meters(rig.view)
        check_ledger(ledger := Site(rig.data).database(LEDGER), self._staked)
        with ledger.reading() as sql:
            hits = LedgerStore(sql).hits()
        paid = sum(hit.paid for hit in hits)
        owed = sum(hit.owed for hit in hits)
        if (paid, paid + owed) != (self._handed_over, self._won):
            raise Violation(f"The ledger paid {paid} and owes {owed}. {self._handed_over} of {self._won} was paid.")
        with JOURNAL.reading(rig.data) as db:
            check_chain(db)
        if replay:
            check_table(rig.data)
            rig.tell_the_pit()


def _faces(cards: Iterable[str | None]) -> list[str]:
    return [card or "??" for card in cards]


def _shows_a_face(view: View) -> bool:
    return any(face not in ("", "XX") for hand in view.felt.hands.values() for face in hand.cards)


def _misreckoning(view: View, rules: dict[str, Any]) -> str | None:
    """What is wrong with the amounts that a screen shows, if any were keyed.

    Each must be its stake at the odds that were called, rounded down.
    """
    for seat in view.felt.seats:
        if seat.result:
            keyed = {"blind": seat.stakes.ante, **seat.stakes.amounts}
            calls = judge.calls_in(seat.result.model_dump(mode="json"))
            gains = judge.nets(rules, {wager: stake for wager, stake in keyed.items() if stake}, calls)
            if not gains.items() <= seat.result.net.items():
                return f"seat {seat.seat} nets {seat.result.net}, not {gains}"
    return None
