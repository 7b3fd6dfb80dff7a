"""Closed rounds from a table's journal, or from a server's archive when the table is dead."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from controller.game.results.record import Record
from controller.journal import history
from controller.journal.schema import JOURNAL
from controller.pit import filed_rounds
from controller.pit.archive import to_micros
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.storage.site import Site

FOLLOW_SECONDS = 0.5

Since = int | datetime
"""A round's number, or a time of closing."""


def journal_at(site: Site) -> Path | None:
    """The folder that has a site's journal, or None for a server."""
    folder = site.folder
    return folder if folder and (JOURNAL.is_or_was_in(folder) or not ARCHIVE.exists_in(folder)) else None


@dataclass(frozen=True)
class ClosedRounds:
    site: Site
    table: str | None = None

    def __post_init__(self) -> None:
        if self.table and (folder := journal_at(self.site)):
            if (own := history.table_of(folder)) != self.table:
                raise Problem(f"{folder} holds table {own}, not {self.table}.")
        elif self.table:
            with self.site.reading(ARCHIVE) as sql:
                if not sql.execute("SELECT 1 FROM filings WHERE table_id = ? LIMIT 1", [self.table]).fetchone():
                    raise Problem(f"Table {self.table} has filed nothing here. Check its id.")

    def versions_of(self, number: int) -> list[Record]:
        if folder := journal_at(self.site):
            return history.versions_of(folder, number)
        with self.site.reading(ARCHIVE) as sql:
            return [dossier.record for dossier in filed_rounds.numbered(sql, self.table, number).versions]

    def since(self, first: Since, follow: bool) -> Iterator[Record]:
        """The version in force of each round since `first`.

        With `follow`, then each close and each amendment as it comes.
        """
        folder = journal_at(self.site)
        records = self._of_the_journal(folder, first, follow) if folder else self._of_the_archive(first, follow)
        return (
            each for each in records if (each.number >= first if isinstance(first, int) else each.closed_at >= first)
        )

    def _of_the_journal(self, folder: Path, first: Since, follow: bool) -> Iterator[Record]:
        _, last = history.closes_after(folder, None) if follow else ([], 0)
        printed = {}
        for record in history.closed_rounds(folder, first if isinstance(first, int) else 1):
            printed[record.number] = record.version
            yield record
        while follow:
            time.sleep(FOLLOW_SECONDS)
            records, last = history.closes_after(folder, last)
            yield from (record for record in records if record.version > printed.get(record.number, 0))

    def _of_the_archive(self, first: Since, follow: bool) -> Iterator[Record]:
        last = 0
        since = 0 if isinstance(first, int) else to_micros(first)
        is_backlog = True
        while is_backlog or follow:
            with self.site.reading(ARCHIVE) as sql:
                for filing, is_in_force, dossier in filed_rounds.closes_after(sql, last, self.table, since):
                    last = filing
                    if is_in_force or not is_backlog:
                        yield dossier.record
            is_backlog = False
            if follow:
                time.sleep(FOLLOW_SECONDS)
