"""The timeline of a round in journal format 1, whose events have no marks.

Nothing says which street a NEXT closed or where a card landed, so the timeline tells less of them.
"""

from controller.game import events
from controller.game.events import Entry, Mark
from controller.game.round import Round
from controller.protocol.dossier import Moment


def mark_after(entry: Entry, before: Mark, round_: Round) -> Mark:
    """Stands in for an event's mark. Only the count of notes moves on, by their times."""
    noted = sum(note.at <= entry.stamp.at for note in round_.notes)
    return before._replace(notes=max(noted, before.notes))


def streets_and_cards(entry: Entry, round_: Round) -> list[Moment]:
    """What an unmarked event tells of the play. A card of the stub is never named: it may be of the next deal."""
    event = entry.event
    stamp = entry.stamp
    deal = round_.deal
    if isinstance(event, events.Next):
        return [Moment(at=stamp.at, tick=stamp.tick, kind="street", text="NEXT", by=stamp.by)]
    dealt = [card for card in events.cards_read_in(event) if card and card in deal.in_order and card not in deal.stub]
    return [Moment(at=stamp.at, tick=stamp.tick, kind="card", text=f"{card} came out", by=stamp.by) for card in dealt]
