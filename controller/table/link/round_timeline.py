"""A closed round's timeline for the console, made from its journalled events."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from controller.formats import timeline as formats
from controller.game import events
from controller.game.cards import UNREAD, Card
from controller.game.events import Entry, Mark
from controller.game.play.holds import Hold
from controller.game.round import Round
from controller.game.round.deal import Place
from controller.game.round.phases import FACE_DOWN, STREETS, Phase
from controller.game.terms import Choice, Owner, Spot, Street, name_seats, spoken
from controller.game.wording import Faulted, Noted
from controller.house.currency import Currency
from controller.protocol.dossier import ExceptionKind, Moment

_EXCEPTIONS: dict[type, ExceptionKind] = {
    events.Void: "void",
    events.KeyCards: "keyed_cards",
    events.ChipMoved: "late_chip",
    events.ReportExposed: "exposure",
    events.Recall: "correction",
}
_CORRECTIONS_IF_APPROVED = (events.CorrectChoice, events.SetSpot, events.KeyStakes)


def round_timeline(round_: Round, earlier: Entry | None, entries: Sequence[tuple[int, Entry]]) -> list[Moment]:
    """The moments of a round as it was first dealt.

    `earlier` is the event that closed the round before. Each entry comes with its round's number, since another round
    may have been amended meanwhile.
    """
    chips = set(earlier.mark.chips_left) if earlier and earlier.mark else set()
    builder = _TimelineBuilder(round_, Mark(Phase.BETTING, None, 0, 0), chips)
    moments = []
    if earlier and (left := _in_order(round_, chips)):
        text = f"Left from the last round. {_by_seat(left, 'on')}"
        moments.append(Moment(at=earlier.stamp.at, tick=earlier.stamp.tick, kind="chip", text=text, placed=left))
    for number, entry in entries:
        moments += builder.add(entry, entry is entries[-1][1]) if number == round_.number else builder.add_chips(entry)
    return moments


def amendment_timeline(round_: Round, entries: Sequence[Entry]) -> list[Moment]:
    """The moments of an amendment: only what people did. What was sensed or read belongs to the round set aside."""
    moments: list[Moment] = []
    builder = None
    for entry in entries:
        if isinstance(entry.event, events.Recall):
            stored = entry.event.stored
            moments = []  # Any earlier one was cancelled.
            builder = _TimelineBuilder(round_, Mark(Phase.SHOWDOWN, None, len(stored.deal.cards), len(stored.notes)))
        if builder and (entry.stamp.by or entry.stamp.approved_by):
            moments += [each for each in builder.add(entry, entry is entries[-1]) if each.kind != "chip"]
    return moments


@dataclass
class _TimelineBuilder:
    """Turns events into moments, by how each one's mark differs from the last."""

    round: Round
    mark: Mark
    chips: set[Spot] = field(default_factory=set)
    packets: set[tuple[str, int]] = field(default_factory=set)

    def add_chips(self, entry: Entry) -> list[Moment]:
        """Follows the sensors alone."""
        if not isinstance(event := entry.event, events.Sensed):
            return []
        before = self.chips
        self.chips = self.chips.union(event.covered).difference(event.empty)
        placed = _in_order(self.round, self.chips - before)
        lifted = _in_order(self.round, before - self.chips)
        text = " ".join(filter(None, (_by_seat(placed, "placed"), _by_seat(lifted, "lifted"))))
        return [_moment(entry, "chip", text, placed=placed, lifted=lifted, signed=False)] if text else []

    def add(self, entry: Entry, is_last: bool) -> list[Moment]:
        before = self.mark
        self.mark = entry.mark or formats.mark_after(entry, before, self.round)
        if is_last:
            closing = "Round closed" if self.round.version == 1 else "Amendment closed"
            return [*self._notes(entry, before), _moment(entry, "street", closing)]
        moments = [*self.add_chips(entry), *self._notes(entry, before)]
        if not entry.mark:
            return moments + formats.streets_and_cards(entry, self.round)
        moments += [*self._streets(entry, before), *self._cards(entry, before)]
        if self.mark.hold and self.mark.hold != before.hold:
            name = spoken(Hold(self.mark.hold).name.lower()).lower()
            moments.append(_moment(entry, "note", f"The round was held: {self.mark.hold}, {name}", signed=False))
        return moments

    def _notes(self, entry: Entry, before: Mark) -> Iterator[Moment]:
        event = entry.event
        notes = self.round.notes[before.notes : self.mark.notes]
        sentences = [*(note.text.rstrip(".") for note in notes), self._detail(event, bool(notes))]
        if text := ". ".join(filter(None, sentences)):
            yield _moment(entry, "note", text, exception=self._exception(entry), cards=self._keyed(event))

    def _exception(self, entry: Entry) -> ExceptionKind | None:
        is_approved_change = entry.stamp.approved_by and isinstance(entry.event, _CORRECTIONS_IF_APPROVED)
        if self.round.version == 1 and (is_approved_change or isinstance(entry.event, events.Reopen)):
            return "correction"
        return _EXCEPTIONS.get(type(entry.event))

    def _detail(self, event: events.Event, is_noted: bool) -> str | None:
        money = Currency(code=self.round.setup.currency, decimals=self.round.setup.decimals).format
        match event:
            case events.KeyStakes():
                keyed = [f"{spoken(name)} {money(each)}" for name, each in event.amounts.items()]
                return f"Seat {event.seat} amounts keyed: {', '.join(keyed) or 'none'}"
            case events.KeyCards():
                keyed = [
                    (f"seat {owner} " if isinstance(owner, int) else f"{owner} ")
                    + " ".join(card or "(unchanged)" for card in cards)
                    for owner, cards in event.hands.items()
                ]
                return f"As keyed: {'; '.join(keyed)}"
            case events.Started():
                return "The table started"
            case events.DeviceLost() if not event.fault.message.says(Faulted.CONNECTING):
                return f"{event.device}: {event.fault.message}"
            case events.DeviceBack():
                return f"{event.device}: working"
            case events.TakeTable():
                return "The table was taken"
            case events.CallSupervisor() if not is_noted:
                return Noted.CALLED().in_english
        return None

    def _keyed(self, event: events.Event) -> list[tuple[Owner, int, str]]:
        if not isinstance(event, events.KeyCards):
            return []
        return [(owner, at, card) for owner, cards in event.hands.items() for at, card in enumerate(cards) if card]

    def _streets(self, entry: Entry, before: Mark) -> Iterator[Moment]:
        was = before.phase
        now = self.mark.phase
        phases = list(Phase)
        for phase in phases[phases.index(was) : phases.index(now)]:
            if phase is Phase.BETTING:
                yield _moment(entry, "street", "No more bets")
            elif phase in STREETS:
                closing = self._closing_of(Street(phase.value), is_first=phase is was or was is Phase.DEALING)
                yield _moment(entry, "street", closing, is_showdown=phase is Phase.RIVER)

    def _closing_of(self, street: Street, is_first: bool) -> str:
        said = [f"{street.title().replace('Preflop', 'Pre-flop')} closed"]
        decided = (is_first and self.mark.decided) or {}
        for choice, verb in ((Choice.PLAY, "played"), (Choice.FOLD, "folded")):
            if seats := [seat for seat in decided if decided[seat] is choice]:
                said.append(f"{name_seats(seats)} {verb}")
        return "; ".join(said) + (". Showdown" if street is Street.RIVER else "")

    def _cards(self, entry: Entry, before: Mark) -> Iterator[Moment]:
        read = self._read_in(entry.event)
        places = self.round.deal.plan[before.cards_out : self.mark.cards_out]
        faces = read or self._held_back(places)
        for place, card in zip(places, faces, strict=False):
            face = (place.owner, place.position, card or UNREAD)
            yield _moment(entry, "card", f"{card or 'An unread card'} to {place}", cards=[face], signed=False)
        # A card that was read at showdown is never named: it may be the first of the next deal.
        if self.mark.phase in (Phase.BETTING, *FACE_DOWN):
            for card in read[len(places) :]:
                yield _moment(entry, "card", f"{card or 'An unread card'} came out, and had no place yet")

    def _read_in(self, event: events.Event) -> Sequence[Card | None]:
        """The cards that an event brings. A packet that a shuffler has sent again brings none."""
        if isinstance(event, events.PacketRead):
            if (event.session, event.number) in self.packets:
                return []
            self.packets.add((event.session, event.number))
        return events.cards_read_in(event)

    def _held_back(self, places: list[Place]) -> list[Card | None]:
        """The cards that took those places when a hold ended. One that was keyed later shows as unread until then."""
        deal = self.round.deal
        return [None if place in deal.keyed else deal.cards[place] for place in places if place in deal.cards]


def _in_order(round_: Round, spots: set[Spot]) -> list[Spot]:
    wagers = round_.rules.wagers
    return sorted(
        (spot for spot in spots if spot.wager in wagers), key=lambda spot: (spot.seat, wagers.index(spot.wager))
    )


def _moment(entry: Entry, kind: str, text: str, signed: bool = True, **more: object) -> Moment:
    stamp = entry.stamp
    people = {"by": stamp.by, "approved_by": stamp.approved_by, "from_console": bool(stamp.order)} if signed else {}
    return Moment.model_validate({"at": stamp.at, "tick": stamp.tick, "kind": kind, "text": text, **people, **more})


def _by_seat(spots: Iterable[Spot], verb: str) -> str:
    seats = groupby(spots, lambda spot: spot.seat)
    return " ".join(f"Seat {seat}: {', '.join(spoken(spot.wager) for spot in own)} {verb}." for seat, own in seats)
