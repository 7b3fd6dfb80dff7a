"""How long it takes to amend a round from a year ago. Run it as `python -m hil.benchmarks.amending`.

The year's stakes go straight into the pools' history, as one posting a day. Its hits are booked as a table sends them.
"""

import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.results.jackpot_changes import JackpotChange, Kind
from controller.game.rules.progressive import PoolPart
from controller.jackpot import places, repricing
from controller.jackpot.booking import Booking
from controller.jackpot.ledger_store import LedgerStore, open_ledger
from controller.jackpot.schema import LEDGER, add_stakes_row
from controller.protocol.jackpot import Message
from controller.server.jackpot_endpoint import JackpotEndpoint
from controller.server.settings import server_settings_from

_DAYS = 365
_ROUNDS_A_DAY = 6 * 24 * 40
_STAKE = 500


def _book(ledger: LedgerStore, kind: Kind, number: int, version: int = 1) -> None:
    facts = {"award": "minor", "part": PoolPart(pool="minor")} if kind == "claim" else {"amount": _STAKE}
    about = {"kind": kind, "round": number, "round_id": f"round-{number}", "version": version, "seat": 1}
    change = JackpotChange.model_validate(about | facts)
    serial = ledger.head.version + 1
    message = Message(origin="A", epoch="A", id=serial, follows=serial - 1, at=datetime.now(UTC), change=change)
    Booking(ledger, "A", message).post()


def _play_a_day(ledger: LedgerStore, day: int) -> None:
    _book(ledger, "wager", day)
    _book(ledger, "claim", day)
    first, step = (places.of_a_message(ledger, ledger.history.position + n) for n in (1, 2))
    step -= first
    repricing.count_stakes(ledger, first, _STAKE * _ROUNDS_A_DAY)
    # The day's sum is then spread over a row for each round.
    add_stakes_row(ledger.sql, first, -_STAKE * _ROUNDS_A_DAY)
    for number in range(_ROUNDS_A_DAY):
        add_stakes_row(ledger.sql, first + number * step, _STAKE)
    ledger.history.position += _ROUNDS_A_DAY
    ledger.post_order("benchmark", "A day's stakes.")


def benchmark(days: int = _DAYS) -> None:
    with TemporaryDirectory() as folder:
        settings = server_settings_from({"server": {"mode": "test", "rules": "standard", "data": str(Path(folder))}})
        with closing(settings.database(LEDGER)) as database:
            JackpotEndpoint(database).start(settings.ledger)
            with open_ledger(database) as ledger:
                for day in range(1, days + 1):
                    _play_a_day(ledger, day)
            for what, number in (("The last round", days), (f"A round from {days * _ROUNDS_A_DAY:,} rounds ago", 1)):
                began = time.perf_counter()
                with open_ledger(database) as ledger:
                    _book(ledger, "refund", number, version=2)
                print(f"{what}, with its hit, is voided in {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    benchmark()
