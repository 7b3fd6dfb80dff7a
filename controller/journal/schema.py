"""The journal's file.

`entries` is the truth: one hash chain of events, closed rounds, alerts, jackpot messages and their receipts. It also
holds what is known of the journal itself, and now and then the whole state. `checkpoint` only saves replaying it.
"""

import hashlib
import zlib
from datetime import datetime

from pydantic import TypeAdapter

from controller.game.results.record import Record
from controller.game.round import Round
from controller.game.state import State
from controller.game.terms import Person
from controller.game.wording import Phrase
from controller.house.tax import Tax
from controller.protocol.jackpot import LedgerPoint
from controller.protocol.pit import AlertKind
from controller.storage.checksum import checksum
from controller.storage.database import Store, append_only
from controller.validation import MachineModel

JOURNAL = Store(
    name="journal",
    filename="journal.db",
    application_id=0x5554484A,
    reads_any_format=True,
    migrations=(
        f"""
        CREATE TABLE identity (key TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE TABLE entries (
            seq INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            round INTEGER NOT NULL,
            ref TEXT,
            body TEXT NOT NULL,
            hash BLOB NOT NULL
        );
        CREATE INDEX entries_by_round ON entries (kind, round) WHERE kind != 'event';
        CREATE INDEX messages ON entries (seq) WHERE kind = 'message';
        CREATE INDEX entries_by_ref ON entries (ref, kind) WHERE ref IS NOT NULL;
        {append_only("entries")}
        CREATE TABLE checkpoint (only INTEGER PRIMARY KEY CHECK (only = 1), seq INTEGER, state TEXT);
        CREATE TABLE outbox (seq INTEGER PRIMARY KEY REFERENCES entries)
        """,
        # Format 2 has the same tables. It packs bodies, and adds alerts, and keys to events.
        "SELECT 1",
        # Format 3 keeps in the chain what `identity` and `outbox` held. Its first writer copies them there.
        "ALTER TABLE checkpoint ADD COLUMN hash TEXT",
        # Format 4 has the same tables. Its rounds are in parts, and only a closing event's mark has chips.
        "SELECT 1",
    ),
)

NO_ROUND = 0
"""The round number of an entry that belongs to none."""
STATE = TypeAdapter(State)


class ClosedRound(MachineModel):
    """One version of a round, as it was closed.

    `record` is what history gives, fixed when the round closed. `round` is what an amendment starts from.
    """

    record: Record
    round: Round


class RaisedAlert(MachineModel):
    """Something for the pit to hear of: an alert, a call, a hold, or one of those that was cleared."""

    at: datetime
    text: str
    phrase: Phrase | None = None
    kind: AlertKind = "alert"
    person: Person | None = None


class JournalIdentity(MachineModel):
    """Whose journal this is, and which ledger its messages are for.

    `mode`, `currency` and its `decimals` never change, so that an amount always means the same real or test money.

    An `epoch` is one machine's unbroken run of messages. Those after entry `ledger_since` are for `ledger`. `link` says
    where `uth verify` will find the hashes that this journal has lodged. `tax` is the ledger's rule, as last heard.
    """

    mode: str
    currency: str
    origin: str
    epoch: str
    restores: int = 0
    ledger: str | None = None
    ledger_since: int = 0
    link: str = ""
    decimals: int | None = None
    tax: Tax | None = None


class Delivery(MachineModel):
    """The outbox: every message after entry `through` still needs a receipt."""

    through: int = 0
    seen: LedgerPoint | None = None


def chain(previous: bytes, kind: str, round_number: int, ref: str | None, body: str) -> bytes:
    """The hash of an entry, which covers the hash of the one before it."""
    return hashlib.sha256(previous + f"{kind}\n{round_number}\n{ref or ''}\n{body}".encode()).digest()


def checkpoint_hash(entry_hash: bytes, state: str) -> str:
    """The hash of a checkpoint, which ties the state to the entry that it was made at."""
    return checksum(entry_hash.hex(), state)


# One changed byte would make every stored entry unreadable.
_DICTIONARY = (
    b'"no_pair":"ante_pushes","fold":"any_street","limits":{"ante_min":"straight_flush":"four_of_a_kind":"full_house"'
    b'{"origin":"","epoch":"","id":"follows":"change":{"kind":"wager","round":"seat":"amount":null,"remark":null}'
    b'"type":"key_stakes","type":"next"},"by":{"id":"","name":"","role":"dealer"},"meters":{"mega":"major":"minor":'
    b'"mark":["preflop","flop","river","dealing",null,{"event":{"type":"card_read","card":"'
    b'"mark":["showdown","play"],"trips"],"jackpot"],"blind"],"ante"]],"empty":[]},"stamp":{"at":"20'
    b'{"event":{"type":"sensed","covered":[],"empty":[[Z","tick":,"by":null,"approved_by":null,"meters":null,'
    b'"order":null},"mark":["betting",null,0,0,null]}'
)


_RAW_DEFLATE = -13


def pack(text: str) -> bytes:
    """Deflates an entry's JSON, to a third or less."""
    packer = zlib.compressobj(wbits=_RAW_DEFLATE, memLevel=4, zdict=_DICTIONARY)
    return packer.compress(text.encode()) + packer.flush()


def unpack(body: str | bytes) -> str:
    """Gives an entry's JSON back, whether it was stored deflated or as text. Raises ValueError."""
    if isinstance(body, str):
        return body
    try:
        return zlib.decompressobj(_RAW_DEFLATE, _DICTIONARY).decompress(body).decode()
    except (zlib.error, TypeError) as error:
        raise ValueError(error) from None
