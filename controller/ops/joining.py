"""A table's end of joining a link.

The steps are in an order in which any of them can fail, and the whole be run again: the table's pools are emptied only
after a preview that refuses all that the server would, they are exported the same at each try, and its file
changes last.
"""

import secrets
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx
import tomlkit

from controller.house.certificates import HOUSE_CA
from controller.house.toml_file import read_text
from controller.jackpot import days_alone, pool_moves
from controller.jackpot.accounts import STAKES
from controller.jackpot.hit_queries import hits_to_recover
from controller.jackpot.ledger_store import LedgerStore, reading_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.ops.service_user import save
from controller.problem import Problem
from controller.protocol import AUTHORITY, JOIN, JOIN_DAYS, JOIN_PREVIEW
from controller.protocol.joining import Authority, AuthorityQuery, DaysAlone, JoinCode, Joiner, JoinTerms, pin_of
from controller.staff.roster import Roster
from controller.storage.checksum import hash_secret
from controller.table.link.remote import ask, client_with
from controller.table.settings import THE_SERVERS, Settings
from controller.validation import ModelT

KEY_FILE = "link.key"
_PATIENCE_SECONDS = 30
# A server takes 256 KiB at once.
_MOST_BYTES = 150_000


def refuse_a_wager_in_play(data: Path) -> None:
    with JOURNAL.reading(data) as db:
        journal = JournalReader(db)
        of_the_open_round = journal.messages_of(len(journal.closed_numbers()) + 1)
        if journal.count_unsent() or any(each.change.kind != "reconciliation" for each in of_the_open_round):
            raise Problem("The table has a jackpot wager in play. Start it, finish the round, and stop it again.")


def fetch_authority(address: str, code: JoinCode) -> str:
    """The CA that the code pins. Nothing that this server says is believed until that has been checked."""
    with httpx.Client(verify=False, trust_env=False, timeout=_PATIENCE_SECONDS) as untrusted:
        pem = ask(untrusted, address + AUTHORITY, AuthorityQuery(pin=code.pin), Authority).pem
    if pin_of(pem) != code.pin:
        raise Problem(f"{address} is not the server that gave that code. It was told nothing. Check the address.")
    return pem


def key_for_joining(settings: Settings) -> str:
    """A new key, or the one from a try that was cut short, which the server may have taken."""
    if not (draft := _draft_of_the_key(settings)).exists():
        save(draft, f"{secrets.token_urlsafe(32)}\n", 0o640, for_the_owner_of=settings.data)
    return read_text(draft).strip()


def _draft_of_the_key(settings: Settings) -> Path:
    return settings.folder / f"{KEY_FILE}.joining"


@dataclass(frozen=True)
class Joining:
    """One table's joining. `authority` is empty for a server on this machine that has no certificate."""

    settings: Settings
    address: str
    code: JoinCode
    authority: str
    key: str

    @property
    def has_dealt_alone(self) -> bool:
        return LEDGER.exists_in(self.settings.data)

    def preview(self) -> JoinTerms:
        with self._client() as http:
            return ask(http, self.address + JOIN_PREVIEW, self._joiner(), JoinTerms)

    def join(self) -> JoinTerms:
        """Sends the table's past, and takes its place on the link.

        One that has dealt alone must first have exported its pools.
        """
        with self._client() as http:
            for page in self._pages() if self.has_dealt_alone else ():
                ask(http, self.address + JOIN_DAYS, page, JoinTerms)
            return ask(http, self.address + JOIN, self._joiner(), JoinTerms)

    def rewrite_the_files(self, config: Path, table: str) -> None:
        """Puts the link in the table's files. It keeps their comments, and whatever else is not the server's to set."""
        folder = self.settings.folder
        document = tomlkit.parse(read_text(config))
        link = {"urls": [self.address], "key_file": KEY_FILE, "rules": self.settings.rules.name}
        if self.authority:
            save(folder / HOUSE_CA, self.authority)
            link["ca_file"] = HOUSE_CA
        save(folder / KEY_FILE, f"{self.key}\n", 0o640, for_the_owner_of=self.settings.data)
        for section in THE_SERVERS:
            document.pop(section, None)
        document["table"]["id"] = table
        text = f"{tomlkit.dumps(document).rstrip()}\n\n{tomlkit.dumps({'link': link})}"
        save(config, text, config.stat().st_mode & 0o777, for_the_owner_of=self.settings.data)
        _draft_of_the_key(self.settings).unlink()

    def _client(self) -> httpx.Client:
        http = client_with(self.code.secret, self.authority.encode() or None)
        http.timeout = httpx.Timeout(_PATIENCE_SECONDS)
        return http

    def _joiner(self) -> Joiner:
        settings = self.settings
        with closing((roster := Roster.at(settings.data)).database):
            staff = roster.for_tables().members
        joiner = Joiner(
            key_hash=hash_secret(self.key),
            terms=settings.terms,
            decimals=settings.file.currency.digits,
            rules=settings.rules.name,
            staff=staff,
        )
        if not self.has_dealt_alone:
            return joiner
        with reading_ledger(settings.site) as lone:
            return joiner.model_copy(update=_pools_of(lone))

    def _pages(self) -> Iterator[DaysAlone]:
        with reading_ledger(self.settings.site) as lone:
            blank = DaysAlone(key_hash=hash_secret(self.key), ledger=lone.head.ledger)
            yield from (blank.model_copy(update={"days": days}) for days in _in_pages(days_alone.days_of(lone)))
            for entries in _in_pages(days_alone.box_entries_of(lone)):
                yield blank.model_copy(update={"entries": entries})


def _pools_of(lone: LedgerStore) -> dict[str, object]:
    """What a table brings of its pools.

    Those that no player has put anything into are only seeds, and the link has its own.
    """
    if lone.head.exported is None and hits_to_recover(lone):
        raise Problem("Money is still to be recovered for a hit. Start the table, and settle that on Now first.")
    pools = pool_moves.export_of(lone)
    if not lone.balance(STAKES):
        return {"pools": pools.model_copy(update={"balances": {}})}
    return {"pools": pools, "seeds": {name: pool.seed for name, pool in lone.head.pools.items()}}


def _in_pages(items: Iterator[ModelT]) -> Iterator[list[ModelT]]:
    page = list[ModelT]()
    size = 0
    for item in items:
        page.append(item)
        size += len(item.model_dump_json())
        if size > _MOST_BYTES:
            yield page
            page = []
            size = 0
    if page:
        yield page
