"""All that a regulator asks for about a range of days, as one zip file."""

import hashlib
import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, date, datetime

import tomli_w

from controller.formats.archive import ALIKE_IN_RULES
from controller.game.rules import Rules
from controller.house.calendar import Period
from controller.house.fingerprints import release_version, rules_fingerprint, software_fingerprint
from controller.house.rule_file import as_written
from controller.jackpot import rule_sets
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.pools import with_examples, without_settings
from controller.odds.figures import MainGame, main_game
from controller.odds.progressive import jackpot_odds
from controller.odds.sheet import OddsSheet
from controller.pit import reports
from controller.pit.archive import unpack
from controller.pit.pit import Checkup, Pit
from controller.pit.reports.played import weeks_of
from controller.pit.reports.spreadsheet import as_csv
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.pit import all_round_hashes
from controller.server.pit_endpoint import PitEndpoint
from controller.staff.schema import STAFF
from controller.upkeep import verifying
from controller.upkeep.checkup import check_up

_OF_THE_REPORT, _OF_THE_ODDS = 0.4, 0.5
_CONTENTS = """report.csv     Every sheet of the report for these days.
sheets/        The same, one to a file. hits.csv has the pools' hits, and staff.csv the staff log.
rules/         Each set of rules that was dealt under or is in force, with money in minor units, and its odds.
               The odds are at the pools' settings now. sheets/entries.csv has any change to those in these days.
verify.txt     What `uth verify` finds, or where to run it.
audit.txt      What the latest check of every store and audit of the ledger found.
SHA256SUMS     Check the files with `sha256sum --check SHA256SUMS`.
"""


@dataclass(frozen=True)
class RecordsRequest:
    """What is asked for.

    `of_the_file` is the rules that the settings file names. With no `checkup`, every store is read through now, and a
    lone table's rounds are all replayed, which takes hours on a long history.
    """

    day: date
    until: date | None
    of_the_file: Rules | None
    checkup: Checkup | None = None


def records_as_zip(pit: Pit, asked: RecordsRequest, advance: Callable[[float], None]) -> bytes:
    """Makes the file.

    It counts every deal for the odds, which takes a while. `advance` is told each share of the work when done.
    """
    sums = []
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, body in _files(pit, asked, advance):
            archive.writestr(name, body)
            sums.append(f"{hashlib.sha256(body).hexdigest()}  {name}")
        archive.writestr("SHA256SUMS", _text(sums))
    return content.getvalue()


def _files(pit: Pit, asked: RecordsRequest, advance: Callable[[float], None]) -> Iterator[tuple[str, bytes]]:
    report = reports.report(pit, asked.day, None, asked.until, lambda share: advance(share * _OF_THE_REPORT))
    dealt = _rules_dealt(pit, pit.calendar.span(asked.day, None, asked.until))
    with reading_ledger(pit.site) as ledger:
        approved = [each.rules for name in ledger.head.rule_sets if (each := rule_sets.in_force(ledger, name))]
    in_force = approved or list(filter(None, [asked.of_the_file]))
    every = {rules_fingerprint(rules): rules for rules in [*(rules for rules, _ in dealt), *in_force]}
    made = f"Made at {pit.local(datetime.now(UTC))} by uth-table {release_version()}, {software_fingerprint():.12}."
    uses = [f"{rules_fingerprint(rules):.12} ({rules.name}): {_spell(rounds)}." for rules, rounds in dealt]
    yield (
        "README.txt",
        _text([report.title, made, "", _CONTENTS, "Rounds under each set of rules:", *(uses or ["None."])]),
    )
    yield "report.csv", as_csv(report)
    yield from ((f"sheets/{sheet.name}.csv", as_csv(report, sheet.name)) for sheet in report.sheets)
    yield from _rules_with_their_odds(pit, every, lambda share: advance(share * _OF_THE_ODDS))
    yield "verify.txt", _findings(_verified(pit, asked.checkup))
    yield "audit.txt", _findings(_audited(pit, asked.checkup))
    advance(1 - _OF_THE_REPORT - _OF_THE_ODDS)


def _rules_dealt(pit: Pit, period: Period) -> list[tuple[Rules, Counter[str]]]:
    """Each set of rules that was dealt under in a period, with its rounds by table."""
    query = (
        "SELECT max(id), table_id, count(*) FROM rounds WHERE at >= ? AND at < ? "
        f"GROUP BY table_id, {ALIKE_IN_RULES} ORDER BY 1"
    )
    found: dict[str, tuple[Rules, Counter[str]]] = {}
    with pit.site.reading(ARCHIVE) as sql:
        for week in weeks_of(period):
            for last, table, count in sql.execute(query, week).fetchall():
                rules = unpack(sql.execute("SELECT body FROM dossiers WHERE id = ?", [last]).fetchone()[0]).rules
                found.setdefault(rules_fingerprint(rules), (rules, Counter()))[1][table] += count
    return list(found.values())


def _spell(rounds: Counter[str]) -> str:
    return ", ".join(f"{count:,} at {table}" for table, count in rounds.items())


def _rules_with_their_odds(
    pit: Pit, every: dict[str, Rules], advance: Callable[[float], None]
) -> Iterator[tuple[str, bytes]]:
    with reading_ledger(pit.site) as ledger:
        of_the_ledger = ledger.head.pools
        currency = ledger.head.currency
    games: dict[str, MainGame] = {}
    for fingerprint, rules in every.items():
        # Sets that differ only in what the count does not read share one.
        least = [least for least, _ in rules.ranges.values()]
        alike = f"{rules.model_dump_json(exclude={'name', 'limits', 'jackpot'})}{least}"
        game = games[alike] = games.get(alike) or main_game(rules, {}, lambda share: advance(share / len(every)))
        given = {name: pool for name, pool in of_the_ledger.items() if name in rules.jackpot.pools}
        pools = with_examples(rules.jackpot, given)
        examples = without_settings(rules.jackpot, given)
        jackpot = jackpot_odds(rules, pools, {})
        sheet = OddsSheet(rules, fingerprint, release_version(), currency, pools, game, jackpot, examples)
        yield f"rules/{fingerprint:.12}.toml", tomli_w.dumps(as_written(rules)).encode()
        yield f"rules/{fingerprint:.12}-odds.txt", _text(sheet.lines())


def _verified(pit: Pit, latest: Checkup | None) -> Iterator[str]:
    yield verifying.of_the_staff_log(pit.site) if pit.site.may_have(STAFF) else "There is no staff log yet."
    if not (pit.is_lone and pit.site.folder):
        yield "Each linked table has its own journal, which `uth verify` checks at that table."
        return
    if latest:
        yield "The journal's hash chain is part of the daily check, whose findings are in audit.txt."
        yield "No round was replayed for this file. `uth verify` does that at the table, as does `uth records`."
        return
    with closing(PitEndpoint(pit.site.database(ARCHIVE))) as endpoint:
        hashes = all_round_hashes(lambda after: endpoint.hashes_after(after, None))
    yield from verifying.of_the_journal(pit.site.folder, hashes)


def _audited(pit: Pit, latest: Checkup | None) -> Iterator[str]:
    checkup = latest or check_up(pit.site)
    yield f"Checked at {pit.local(checkup.at)}."
    yield from [f"FAILED: {damage}" for damage in checkup.damage] or ["Every store is sound."]
    yield from checkup.audit


def _findings(check: Iterator[str]) -> bytes:
    """A check's findings as a file. A failure is one of them, and must not keep the rest from being handed over."""
    lines: list[str] = []
    try:
        lines += check
    except Problem as problem:
        lines.append(f"FAILED: {problem}")
    return _text(lines)


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
