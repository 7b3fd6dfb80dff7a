"""A journal's events, rounds and states, as formats 1 to 3 stored them.

Up to format 3 a round was one flat object, and each event's mark had every covered spot, as bits. Up to format 2 a box
said only whether it had Trips, sentences were stored in place of phrases, and a fixed award was paid without its stake.
Format 1 has no marks and no fingerprints.
"""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from controller.formats.ledger import implied_part
from controller.game.wording import Faulted, verbatim

Json = dict[str, Any]
StoredT = TypeVar("StoredT")

_UNRECORDED = "unrecorded"
_SPOTS_BY_BIT = [[seat, wager] for seat in range(1, 8) for wager in ("ante", "blind", "play", "trips", "jackpot")]
# For each part of a round, its keys, and the keys that they had in the flat round.
_PARTS = {
    "chips": {
        "keyed_on": "keyed_on",
        "keyed_off": "keyed_off",
        "at_first_card": "chips_at_first_card",
        "known_to_differ": "known_to_differ",
        "late": "late_chips",
        "lifted": "lifted_chips",
    },
    "decisions": {
        "keyed": "keyed_choices",
        "corrected_seats": "corrected_seats",
        "other_play_streets": "other_play_streets",
        "played_in_a_hold": "played_in_a_hold",
        "unclear_at_a_draw": "unclear_at_a_draw",
        "asking_to_fold": "asking_to_fold",
        "opened_by_draw": "opened_by_draw",
        "stepped_back_from": "stepped_back_from",
    },
    "stakes": {"amounts": "stakes", "locked": "locked_stakes", "dropped": "dropped_stakes"},
    "deal": {
        "plan": "plan",
        "cards": "cards",
        "waiting": "waiting",
        "discarded": "discarded",
        "stub": "stub",
        "keyed": "keyed_places",
        "last_count": "last_count",
        "by_eye": "by_eye",
    },
    "awards": {
        "claims": "awards",
        "meters_at_lock": "meters_at_lock",
        "meters_before_wagers": "meters_before_wagers",
        "prices": "prices",
        "guaranteed": "guaranteed",
        "signers": "signers",
        "signed_amounts": "signed_amounts",
        "signed_wins": "signed_wins",
        "already_had": "paid_out",
        "printed_slips": "printed_slips",
    },
    "amendment": {
        "before": "before_amendment",
        "approvers": "amended_by",
        "signed_twice": "signed_twice",
    },
}


def read(kind: str, body: str, parse: Callable[[str], StoredT]) -> StoredT:
    """Parses the body of an entry of that kind, in whichever format it is. Raises ValueError.

    Today's classes refuse every shape that needs converting, so whatever they accept is left as it is.
    """
    try:
        return parse(body)
    except ValueError:
        if kind not in _CONVERSIONS:
            raise
    try:
        return parse(json.dumps(_CONVERSIONS[kind](json.loads(body))))
    except (LookupError, TypeError, AttributeError):
        raise ValueError(f"It is no {kind} of any format.") from None


def _entry(entry: Json) -> Json:
    mark = entry.get("mark")
    return entry | {"event": _event(entry["event"]), "mark": _mark(*mark) if mark else None}


def _event(event: Json) -> Json:
    match event["type"]:
        case "started":
            return {"run": None, "software_fingerprint": _UNRECORDED, "rules_fingerprint": _UNRECORDED} | event
        case "device_lost":
            return event | {"fault": _fault(event["fault"])}
        case "deck_suspect":
            return event | {"why": _phrase(event["why"])}
        case "recall":
            return event | {"stored": _round(event["stored"])}
    return event


def _mark(
    phase: str, hold: str | None, bits: int, cards_out: int, notes: int, decided: Any = None, others: Any = ()
) -> list[Any]:
    chips = [spot for bit, spot in enumerate(_SPOTS_BY_BIT) if bits >> bit & 1]
    return [phase, hold, cards_out, notes, decided, [*chips, *others]]


def _closed_round(closed: Json) -> Json:
    return closed | {"round": _round(closed["round"])}


def _state(state: Json) -> Json:
    converted = {
        "round": _round(state["round"]),
        "set_aside": state["set_aside"] and _round(state["set_aside"]),
        "faults": {device: _fault(fault) for device, fault in state["faults"].items()},
        "alerts": [alert | {"text": _phrase(alert["text"])} for alert in state["alerts"]],
        "last_void": _phrase(state["last_void"]),
    }
    called_at = (state := dict(state)).pop("called_at", None)
    return {"software": _UNRECORDED, "calls": [called_at] if called_at else []} | state | converted


def _round(stored: Json) -> Json:
    flat = stored | {
        "boxes": {seat: _box(box) for seat, box in stored["boxes"].items()},
        "plan": [[owner, position] for owner, position, _ in stored["plan"]],
        "keyed_places": [[owner, position] for owner, position, _ in stored["keyed_places"]],
        "cards": [[*place[:2], card] for place, card in zip(stored["plan"], stored["cards"], strict=False)],
        "incidents": [incident | {"detail": _phrase(incident["detail"])} for incident in stored["incidents"]],
        "awards": _claims(stored["awards"]),
        "posted": stored["posted"] | {"claims": _claims(stored["posted"]["claims"])},
    }
    for key in _PARTS["stakes"].values():
        flat[key] = {seat: _amounts(stakes) for seat, stakes in stored.get(key, {}).items()}
    before = stored.get("before_amendment")
    flat["before_amendment"] = before and before | {"awards": _claims(before["awards"])}
    flat.pop("is_left_to_the_pit", None)
    # An open amendment that has told the ledger cannot be cancelled, so it is given no version to go back to.
    if flat.pop("ledger_was_told", False) and not stored["is_over"]:
        flat["before_amendment"] = None
    parts = {part: {key: flat.pop(was) for key, was in keys.items() if was in flat} for part, keys in _PARTS.items()}
    return flat | parts


def _box(box: Json) -> Json:
    converted = {key: value for key, value in box.items() if key != "has_trips"}
    return {"side": ["trips"] if box.get("has_trips") else []} | converted


def _amounts(stakes: Json) -> Json:
    return {wager: amount for wager, amount in stakes.items() if amount}


def _claims(claims: Json) -> Json:
    return {seat: _claim(claim) for seat, claim in claims.items()}


def _claim(claim: Json) -> Json:
    """A fixed award that does not say what was handed over was paid its gain alone."""
    handed_over = claim["amount"] if claim.get("handed_over") is None else claim["handed_over"]
    return {"part": implied_part(claim["award"])} | claim | {"handed_over": handed_over}


def _fault(fault: Json) -> Json:
    is_connecting = fault["message"] == "Connecting."
    return fault | {"message": Faulted.CONNECTING().model_dump() if is_connecting else _phrase(fault["message"])}


def _phrase(stored: Any) -> Any:
    return verbatim(stored).model_dump() if isinstance(stored, str) else stored


_CONVERSIONS = {"event": _entry, "round": _closed_round, "state": _state}
