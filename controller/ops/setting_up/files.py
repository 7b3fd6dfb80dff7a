"""The text of a new table's file, and of a new server's."""

from typing import Any

import tomlkit

from controller.ops.setting_up.devices import InHex

Sections = dict[str, dict[str, Any]]
"""By each section's heading as it is written, its keys."""

_HEADING = """\
# {what}, as `uth init` set it up. docs/{page} explains every key.
# Write money in quotes, with its decimals. After any change, run `uth check` on this file and restart the program.
"""
_COMMENTS = {
    "table.mode": "a test table marks every screen SIMULATED",
    "table.rules": "must match the printed felt",
    "server.rules": "gives the link's jackpot, until approved rules change it",
    "currency": "the code is fixed from the first start",
    "deal": "`uth commission` proves this against a real deal",
    "deal.spread": "where each board card lands, in the order drawn; place 4 is the turn",
    "pools": "real money from the first start; after it, only `uth jackpot set` changes them",
    "pit": "the gaming day and the console",
    "pit.web": "the console, for the pit's tablets",
    "backup": "the second place, which is kept within ten seconds",
    "reader.codes": "which code is which card; `uth learn` adds a deck to a file of your own",
    "inputs": "the pin of each spot; `uth wiring` prints them as a sheet",
    "inputs.active": "the level of a covered spot",
    "inputs.invert": "the pins that are the other way round",
    "inputs.door": "active while the cabinet is shut",
    "outputs": "the pin of each lamp",
    "web": "where tables reach this server",
}
_COMMENT_COLUMN = 26


def table_file(sections: Sections) -> str:
    return _HEADING.format(what="A table", page="configuration.md") + _written(sections)


def server_file(sections: Sections) -> str:
    return _HEADING.format(what="A jackpot server", page="link.md") + _written(sections)


def heading_of(kind: str, name: str) -> str:
    return f"{kind}.{_value(name)}"


def _written(sections: Sections) -> str:
    lines = []
    for heading, keys in sections.items():
        kind = heading.partition('."')[0]
        if keys:
            lines += ["", _commented(f"[{heading}]", kind)]
            lines += [_commented(f"{key} = {_value(value)}", f"{kind}.{key}") for key, value in keys.items()]
    return "".join(f"{line}\n" for line in lines)


def _commented(line: str, about: str) -> str:
    return f"{line:<{_COMMENT_COLUMN - 2}}  # {_COMMENTS[about]}" if about in _COMMENTS else line


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{tomlkit.key(key).as_string()} = {_value(each)}' for key, each in value.items())} }}"
    return f"{value:#06x}" if isinstance(value, InHex) else tomlkit.item(value).as_string()
