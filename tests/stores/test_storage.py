import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from controller.jackpot.schema import LEDGER
from controller.journal import history
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.staff.schema import STAFF

each_store = pytest.mark.parametrize("store", [JOURNAL, LEDGER, STAFF], ids=lambda store: store.filename)


def next_release_of(store, migration="CREATE TABLE added (a)"):
    return replace(store, migrations=(*store.migrations, migration))


@each_store
def test_a_newer_format_is_refused_untouched(tmp_path, store):
    next_release_of(store).open(tmp_path).close()
    before = (tmp_path / store.filename).read_bytes()
    with pytest.raises(Problem, match="left untouched"):
        store.open(tmp_path)
    with pytest.raises(Problem, match="left untouched"), store.reading(tmp_path):
        pass
    assert (tmp_path / store.filename).read_bytes() == before


def test_an_older_format_is_migrated_whole_or_not_at_all(table):
    table.start(1)
    table.finish()
    with pytest.raises(Problem, match="syntax error"):
        next_release_of(JOURNAL, "CREATE TABLE added (a); NONSENSE").open(table.rig.data)
    assert len(table.history) == 1


def test_a_migration_keeps_what_was_stored(tmp_path):
    with closing(STAFF.open(tmp_path)) as db:
        db.execute("INSERT INTO staff (id, name, role, pin_hash) VALUES ('1', 'A', 'dealer', '')")
    with closing(next_release_of(STAFF).open(tmp_path)) as db:
        assert db.execute("SELECT name, (SELECT count(*) FROM added) FROM staff").fetchall() == [("A", 0)]


@each_store
def test_a_commit_waits_for_the_disk(tmp_path, store):
    with closing(store.open(tmp_path)) as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (2,)


def test_another_programs_file_is_refused(tmp_path):
    (tmp_path / "journal.db").write_text("not a database, but long enough to be read as one" * 9)
    with pytest.raises(Problem, match="not a database"):
        JOURNAL.open(tmp_path)
    with closing(sqlite3.connect(tmp_path / "staff.db")) as db:
        db.execute("CREATE TABLE recipes (name)")
    with pytest.raises(Problem, match="some other program"):
        STAFF.open(tmp_path)


def test_the_journal_is_append_only_and_an_alteration_shows(table, tmp_path):
    table.start(1)
    table.finish()
    with closing(sqlite3.connect(tmp_path / "journal.db", isolation_level=None)) as copy:
        table.rig.journal.read.db.backup(copy)
        alter = "UPDATE entries SET body = replace(body, 'push', 'win') WHERE kind = 'round'"
        for statement in (alter, "DELETE FROM entries"):
            with pytest.raises(sqlite3.IntegrityError, match="append-only"):
                copy.execute(statement)
        history.verify(tmp_path)
        copy.executescript(f"DROP TRIGGER entries_no_update; {alter.replace('push', 'standard')}")
    with pytest.raises(Problem, match="altered or damaged"):
        history.verify(tmp_path)


def test_data_keeps_its_currency(table):
    with pytest.raises(Problem, match="made with currency = 'USD', not 'EUR'"):
        table.rig.restart(currency={"code": "EUR"})
    table.rig.restart(currency={})


def test_start_up_replays_only_the_open_round(table, monkeypatch):
    for _ in range(3):
        table.start(1)
        table.finish()
    table.bet(2)
    replayed = []
    monkeypatch.setattr(
        "controller.journal.reader.replay", lambda state, entry, closed: replayed.append(entry) or state
    )
    table.rig.journal.read.recover()
    assert [entry.event.type for entry in replayed] == ["sensed"]
