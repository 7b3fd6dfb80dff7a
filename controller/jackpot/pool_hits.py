"""Putting a hit on a pool into the pools' history, and taking a rejected one out of it."""

from dataclasses import replace

from controller.game.money import MICRO
from controller.game.rules.progressive import PoolPart
from controller.game.terms import spoken
from controller.jackpot import awards, earlier_rounds, places, repricing
from controller.jackpot.accounts import CLAIMED, HOUSE
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_history import Awards


def take(ledger: LedgerStore, hit: Hit, part: PoolPart, of_its_round: list[Hit], meter_at_the_lock: int | None) -> Hit:
    """Returns the hit as the history prices it. `of_its_round` has the round's other hits, rejected or not."""
    _note_an_earlier_winner(ledger, hit, part)
    # Every table calls in, and so becomes a witness that this pool was won.
    ledger.head.generation += 1
    ledger.history.pool_hits += 1
    event = next(
        (each.event for each in of_its_round if each.event and each.part and each.part.pool == part.pool), None
    )
    place = hit.place and places.of_awards_on(ledger, part.pool, hit.place)
    hit.event = event or (ledger.next_pool_event_id() if place else None)
    ledger.save_hit(hit)
    if event:
        _change_part(ledger, event, hit.id, part)
    elif place:
        repricing.add_event(ledger, place, Awards(part.pool, {hit.id: part}), hit.event)
    else:
        earlier_rounds.take(ledger, hit, part, meter_at_the_lock)
    return ledger.hit(hit.id)


def reject(ledger: LedgerStore, hit: Hit) -> None:
    """Rejects a hit of any kind."""
    awards.count_slips_as_paid(ledger, hit)
    with awards.house_bearing_the_excess(ledger, hit):
        ledger.move(CLAIMED, HOUSE, hit.house_funded * MICRO)
        hit.rejected = True
    awards.save(ledger, hit)
    if hit.event:
        _change_part(ledger, hit.event, hit.id, None)
    elif hit.part:
        earlier_rounds.give_back(ledger, hit, hit.part)


def _change_part(ledger: LedgerStore, event_id: int, hit: int, part: PoolPart | None) -> None:
    """Gives a hit its part in a round's awards, or with None takes it out."""
    was, round_awards = ledger.awards_event(event_id)
    others = {number: each for number, each in round_awards.parts.items() if number != hit}
    parts = others | {hit: part} if part else others
    repricing.replace_event(ledger, was, replace(was, event=replace(round_awards, parts=parts)))


def _note_an_earlier_winner(ledger: LedgerStore, hit: Hit, part: PoolPart) -> None:
    """Remarks on both hits if another round won this pool between this one's wager and its place."""
    wager = ledger.latest("wager", hit.about)
    since = [each for each in ledger.hits_on(part.pool, wager) if each.round_key != hit.round_key] if wager else []
    if first := next((each for each in since if (each.place or 0) < (hit.place or 0)), None):
        hit.remarks.append(f"Table {first.table} hit the {spoken(part.pool)} pool first (hit {first.id}).")
        first.remarks.append(f"Table {hit.table} hit the same pool after it (hit {hit.id}).")
        awards.save(ledger, first)
