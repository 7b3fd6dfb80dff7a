"""The guest's table: how it is wired, and its files."""

from itertools import count
from typing import Any

from controller.game.terms import Wager
from hil.rigs.kernel.guest.data import DATA
from hil.rigs.kernel.machine import ADAPTER
from hil.rigs.kernel.systems import System
from hil.rigs.rig import Sections, TableSpec, merged
from hil.rigs.simulated_table import LAMPS, SENSORS, example_pools

HEADER, ALERT_LAMP = "Jackpot sensors and NEXT", "Alert lamp"
TABLE_FILE, RULE_FILE = "/etc/uth-table/table.toml", "/etc/uth-table/rules.toml"

_JACKPOT_PINS = (5, 6, 12, 13, 16, 19, 26)


def table_file(spec: TableSpec, system: System) -> dict[str, Any]:
    changes = spec.with_rules_in(RULE_FILE)
    seats = range(1, changes.get("table", {}).get("seats", 6) + 1)
    rules = spec.loaded_rules
    pins = count()
    spots = {str(seat): {str(spot): next(pins) for spot in rules.wagers if spot != Wager.JACKPOT} for seat in seats}
    jackpots = {str(seat): {"jackpot": _JACKPOT_PINS[seat - 1]} for seat in seats}
    sections: Sections = {
        "table": {"id": "Guest", "mode": "test", "seats": len(seats), "rules": "standard", "data": str(DATA)},
        "disk": {"warn_below_mb": 10},
        "pools": example_pools(rules),
        "reader": {"driver": "beetek", "port": ADAPTER},
        "inputs": {
            SENSORS: {"driver": "iowarrior56", "seats": spots},
            # A pull is how the rig drives a line of gpio-sim, so one set by the table would lift every chip.
            HEADER: {"driver": "gpiod", "pull": "none", "next": 4, "seats": jackpots},
        },
        "outputs": {
            LAMPS: {"driver": "pacdrive", "jackpot": {str(seat): seat for seat in seats}},
            ALERT_LAMP: {"driver": "rpi-gpio" if system.gpio_library else "gpiod", "alert": 17},
        },
    }
    return merged(sections, changes)
