"""The ledger's rows, and the messages that a table stored for it, as formats 1 to 3 had them.

Formats 1 and 2 knew only the three standard pools, each won whole, and paid a fixed award without its stake. A round
had no id, so it is known by its journal and its number, which a restore can repeat.
"""

from collections.abc import Iterable
from typing import Any

from controller.game.results.jackpot_changes import JackpotChange
from controller.game.rules.progressive import PoolPart

_POOLS = ("mega", "major", "minor")


def implied_part(award: str | None) -> dict[str, str] | None:
    """The part of a pool that an award of that name was for: all of it."""
    return {"pool": award} if award in _POOLS else None


def change(stored: JackpotChange) -> JackpotChange:
    """What a message says, in today's terms. The message itself is kept as it is, since its digest names it."""
    if stored.kind == "payment" and stored.version is None:
        # It gives the award's total, of which the dealer paid only what the box had not had.
        stored = stored.model_copy(update={"paid_before": stored.handed_over or stored.amount or 0})
    if not stored.part and (part := implied_part(stored.award)):
        return stored.model_copy(update={"part": PoolPart.model_validate(part)})
    if stored.kind == "claim" and not stored.part and stored.handed_over is None:
        return stored.model_copy(update={"handed_over": stored.amount})
    return stored


def hit(stored: Any) -> Any:
    """A hit in today's terms. Up to format 3 it did not say what was on slips, and all of it was forgone or none."""
    if not isinstance(stored, dict) or "on_slips" in stored:
        return stored
    implied = {
        "part": implied_part(stored.get("award")),
        "forgone": stored.get("paid", 0) if stored.get("is_forgone") else 0,
        "on_slips": None,
        "found_on_slips": stored.get("paid", 0) - stored.get("paid_in_its_place", 0),
    }
    has_left_its_table = (stored.get("paid") or stored.get("is_left_to_the_pit")) and not stored.get("awaits_its_table")
    return implied | stored | {"awaits_its_table": not has_left_its_table}


def on_slips(owed: int, printed: list[int]) -> int:
    """How much of such a hit is on original slips, going by what each printing said was payable."""
    return max((payable for payable in printed if payable <= owed), default=0)


def resend(stored: Any) -> Any:
    """Whether a table has still to resend. Format 3 had a second stage of that, for tables that sent no history."""
    return "due" if stored == "begun" else stored


def awaited(stored: Any) -> Any:
    """The tables that a suspension waits for.

    Format 3 kept who had signed to write each off, and those signatures lapse.
    """
    return list(stored)


def successor(stored: Any) -> Any:
    """The pool that has a closed one's money. Format 3 kept the closed pool's last meter and seed beside it."""
    return stored["into"] if isinstance(stored, dict) else stored


def is_a_top_up_undone(source: str, target: str) -> bool:
    """Whether a transfer is one by which a rejection, up to format 3, handed a seed back without passing the meter."""
    return source == "claimed" and (target == "house:seeds" or target.startswith("reserve:"))


def top_up_of(award: str, transfers: Iterable[tuple[str, str, int]]) -> dict[str, int]:
    """What each account gave to reseed a pool, for a hit that has that only among the transfers of its posting."""
    return {source: micros for source, _, micros in transfers if source in ("house:seeds", f"reserve:{award}")}


def round_key(origin: str, number: int, round_id: str | None) -> str:
    """The ledger's name for a round: its id, or else its journal and its number."""
    return round_id or f"{origin}/{number}"


def is_an_id(key: str) -> bool:
    """Whether that key names one round for certain."""
    return "/" not in key


def hits_of_the_latest_round(hits: list[Any], wager_posting: int, epoch: str) -> list[Any]:
    """Those of a box's hits that are not from an earlier round with the same number."""
    return [each for each in hits if each.posting > wager_posting or (each.rejected and each.epoch == epoch)]
