"""The archive's tables.

`filings` has one row for each closed round or alert that a table sent. `dossiers` has every version of every round, and
`rounds` the one in force, with its `hand_index` and, from format 3 on, the fingerprint of its rules.
`alerts` has calls and holds too. `differences` names the amended rounds, each with
the ledger's posting by which it was found to have no more money to move, if it was. A filing's `so_far` is a hash of
it and of all before it, in their order.
"""

from controller.pit.hand_index import sets_of
from controller.storage import database, postgres
from controller.storage.checksum import checksum
from controller.storage.database import Sql, Store
from controller.storage.paging import rows_in_pages

_TABLES = """
    CREATE TABLE filings (
        id BIGINT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        epoch TEXT NOT NULL,
        seq BIGINT NOT NULL,
        at BIGINT NOT NULL,
        round BIGINT NOT NULL,
        seal TEXT,
        UNIQUE (origin, seq, at)
    );
    CREATE TABLE dossiers (id BIGINT PRIMARY KEY, round_id BIGINT NOT NULL, body {blob} NOT NULL);
    CREATE INDEX dossiers_by_round ON dossiers (round_id);
    CREATE TABLE rounds (
        id BIGINT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        number BIGINT NOT NULL,
        locked_at BIGINT NOT NULL,
        at BIGINT NOT NULL,
        seconds DOUBLE PRECISION NOT NULL,
        seats INTEGER NOT NULL,
        dealer_id TEXT NOT NULL,
        dealer TEXT NOT NULL,
        version INTEGER NOT NULL,
        status TEXT NOT NULL,
        boxes INTEGER NOT NULL,
        trips INTEGER NOT NULL,
        jackpots INTEGER NOT NULL,
        hands TEXT NOT NULL,
        cards TEXT NOT NULL,
        is_sample INTEGER NOT NULL
    );
    CREATE INDEX rounds_by_time ON rounds (at);
    CREATE INDEX rounds_by_number ON rounds (number, origin);
    CREATE TABLE exceptions (
        round_id BIGINT NOT NULL,
        at BIGINT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        approved_by TEXT NOT NULL
    );
    CREATE INDEX exceptions_by_time ON exceptions (at);
    CREATE INDEX exceptions_by_round ON exceptions (round_id);
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        origin TEXT NOT NULL,
        heard_at BIGINT NOT NULL,
        skew BIGINT NOT NULL,
        status TEXT NOT NULL
    );
    CREATE TABLE alerts (
        subject TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        round BIGINT NOT NULL,
        at BIGINT NOT NULL,
        text TEXT NOT NULL,
        is_open INTEGER NOT NULL
    );
    CREATE INDEX alerts_by_round ON alerts (round);
    CREATE INDEX open_alerts ON alerts (at) WHERE is_open = 1;
    CREATE TABLE acknowledgements (
        subject TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        text TEXT NOT NULL,
        at BIGINT NOT NULL,
        person TEXT NOT NULL,
        remark TEXT NOT NULL
    );
    CREATE INDEX acknowledgements_by_time ON acknowledgements (at);
    CREATE TABLE orders (
        id TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        round_id BIGINT,
        at BIGINT NOT NULL,
        body TEXT NOT NULL,
        is_open INTEGER NOT NULL,
        refusal TEXT
    );
    CREATE INDEX open_orders ON orders (table_id) WHERE is_open = 1;
    CREATE INDEX orders_by_round ON orders (round_id);
    CREATE TABLE calendar (body TEXT NOT NULL);
    CREATE TABLE console_sessions (token_hash TEXT PRIMARY KEY, staff_id TEXT, mark TEXT, at BIGINT);
"""


_FORMAT_2 = """
    ALTER TABLE rounds ADD COLUMN uid TEXT NOT NULL DEFAULT '';
    CREATE INDEX rounds_by_uid ON rounds (uid);
    CREATE TABLE side_wagers (
        round_id BIGINT NOT NULL, name TEXT NOT NULL, boxes INTEGER NOT NULL, PRIMARY KEY (round_id, name)
    );
    ALTER TABLE alerts ADD COLUMN phrase TEXT;
    ALTER TABLE alerts ADD COLUMN kind TEXT NOT NULL DEFAULT 'alert';
    ALTER TABLE alerts ADD COLUMN person TEXT NOT NULL DEFAULT '';
    CREATE INDEX alerts_by_kind ON alerts (kind, at);
    CREATE TABLE differences (round_id BIGINT PRIMARY KEY);
    CREATE TABLE table_logs (hash TEXT PRIMARY KEY, table_id TEXT NOT NULL, at BIGINT NOT NULL, text TEXT NOT NULL);
    ALTER TABLE orders ADD COLUMN hash TEXT;
    ALTER TABLE orders ADD COLUMN needs_a_second INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE orders ADD COLUMN is_withdrawn INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE filings ADD COLUMN hash TEXT
"""
_FORMAT_3 = """
    ALTER TABLE differences ADD COLUMN settled_by BIGINT;
    ALTER TABLE differences ADD COLUMN ledger_hash TEXT;
    ALTER TABLE filings ADD COLUMN so_far TEXT;
    ALTER TABLE rounds ADD COLUMN rules TEXT;
    ALTER TABLE rounds ADD COLUMN hand_set INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rounds ADD COLUMN card_set BIGINT NOT NULL DEFAULT 0;
    DROP INDEX rounds_by_time;
    CREATE INDEX rounds_by_time ON rounds (at, id, card_set, hand_set, locked_at, table_id);
    CREATE INDEX rounds_by_dealer ON rounds (dealer_id, at, id, card_set, hand_set, table_id);
    CREATE INDEX differences_by_settling ON differences (settled_by)
"""


def _hash_orders(sql: Sql) -> None:
    for order, body in sql.execute("SELECT id, body FROM orders").fetchall():
        sql.execute("UPDATE orders SET hash = ? WHERE id = ?", [checksum(body), order])


def _add_sets(sql: Sql) -> None:
    for round_id, hands, cards in rows_in_pages(sql, "rounds", "id, hands, cards"):
        sql.execute("UPDATE rounds SET hand_set = ?, card_set = ? WHERE id = ?", [*sets_of(hands, cards), round_id])


_KEPT = ("filings", "dossiers", "acknowledgements")


ARCHIVE = Store(
    name="archive",
    filename="pit.db",
    application_id=0x55544850,
    migrations=(_TABLES.format(blob="BLOB") + "".join(map(database.append_only, _KEPT)), _FORMAT_2, _FORMAT_3),
    postgres_migrations=(
        _TABLES.format(blob="BYTEA") + "".join(map(postgres.append_only, _KEPT)),
        _FORMAT_2,
        _FORMAT_3,
    ),
    conversions={2: _hash_orders, 3: _add_sets},
    busy_seconds=5,
)


def is_a_sound_filing(digest: str | None, *columns: object) -> bool:
    """Whether a filing is what its hash says. One of format 1 has no hash, and its table is append-only."""
    return digest in (None, checksum(*columns))
