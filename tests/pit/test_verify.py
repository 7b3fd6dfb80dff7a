import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from controller.game import events
from controller.journal.schema import JOURNAL, chain, unpack
from tests.jackpot.links import link_section, with_approved_rules
from tests.pit.support import Console
from tests.support import refused, uth, virtual_table

FLUSH = {"board": "Qd 8d 3d 5s Jc", "dealer": "Qs 9c", "seats": {1: "Ad 2d"}}


def deal(table, rounds):
    for _ in range(rounds):
        table.start(1, **({} if table.history else FLUSH))
        table.finish()
    table.rig.tell_the_pit()


@pytest.fixture
def data(tmp_path):
    with closing((table := virtual_table(tmp_path / "data")).rig):
        deal(table, 3)
    return table.rig.data


@contextmanager
def forging(data, rechain=False):
    with closing(sqlite3.connect(data / JOURNAL.filename)) as db, db:
        db.executescript("DROP TRIGGER entries_no_update; DROP TRIGGER entries_no_delete")
        db.create_function("unpack", 1, unpack)
        db.execute("UPDATE entries SET body = unpack(body)")
        yield db
        previous = b""
        for number, (seq, *fields, body) in enumerate(db.execute(ROWS).fetchall() * rechain, start=1):
            previous = chain(previous, *fields, body)
            db.execute("UPDATE entries SET seq = ?, hash = ? WHERE seq = ?", (number, previous, seq))
        if rechain:
            db.execute("DELETE FROM checkpoint")


ROWS = "SELECT seq, kind, round, ref, body FROM entries ORDER BY seq"
FIRST_CARD = "(SELECT min(seq) FROM entries WHERE round = 2 AND body LIKE '%card_read%')"
SWAP = f"""
    CREATE TEMP TABLE at AS SELECT {FIRST_CARD} AS n;
    UPDATE entries SET seq = -1 WHERE seq = (SELECT n FROM at);
    UPDATE entries SET seq = seq - 1 WHERE seq = (SELECT n + 1 FROM at);
    UPDATE entries SET seq = (SELECT n + 1 FROM at) WHERE seq = -1
"""
RETIME = f"UPDATE entries SET body = replace(body, '2030', '2031') WHERE seq = {FIRST_CARD}"
OVERPAY = """UPDATE entries SET body = replace(body, '"odds":"3:2"', '"odds":"5:1"') WHERE kind = 'round'"""
SHORTEN = "DELETE FROM entries WHERE round = 3"


def test_a_sound_journal_passes(data):
    done = uth("verify", "--data", data)
    assert done.returncode == 0
    assert all(line in done.stdout for line in ("Rounds: 3.", "stored rules: 3.", "controller: 3.", ": software "))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "rechain", "finding"),
    [
        (RETIME, False, "(event of round 2) was altered"),
        (f"UPDATE entries SET body = x'ff' WHERE seq = {FIRST_CARD}", False, "(event of round 2) was altered"),
        (f"DELETE FROM entries WHERE seq = {FIRST_CARD}", False, "is missing, from round 2"),
        (SWAP, False, "(event of round 2) is out of order"),
        (SHORTEN, False, "is missing: the journal ends in round 2"),
        (OVERPAY, True, "(the result of round 1) is not what its cards and its stored rules give"),
        ("DELETE FROM entries WHERE round = 2", True, "Round 2 is missing"),
        (RETIME, True, "Round 2 was rewritten"),
        (SWAP, True, "Round 2 was rewritten"),
        (SHORTEN, True, "Round 3 is missing: its hash was lodged"),
        (f"{SHORTEN}; REPLACE INTO identity VALUES ('epoch', 'x'), ('restores', '1')", True, "Round 3 is missing"),
        (f"{SHORTEN}; UPDATE identity SET value = 'x' WHERE key IN ('epoch', 'origin')", True, "Round 3 is missing"),
    ],
)
def test_the_first_wrong_record_is_named(data, change, rechain, finding):
    with forging(data, rechain) as db:
        db.executescript(change)
    done = uth("verify", "--data", data)
    assert (done.returncode, finding in done.stderr) == (1, True), done.stderr


def test_without_its_lodged_hashes_a_journal_is_not_passed(data):
    (data / "pit.db").unlink()
    done = uth("verify", "--data", data)
    assert (done.returncode, "NOT CONFIRMED" in done.stdout) == (3, True)


@pytest.mark.slow
@pytest.mark.parametrize("change", [RETIME, SHORTEN])
def test_a_table_that_starts_on_a_forged_journal_raises_an_alert_and_files_on(data, change):
    with forging(data, rechain=True) as db:
        db.execute(change)
    with closing((table := virtual_table(data)).rig):
        table.deck.random.seed(9)
        deal(table, 1)
        console = Console(table)
        assert [item.text[:29] for item in console.now().items] == [
            "The journal no longer matches",
            "Jackpot controller",
        ]
        assert "must reconcile" in table.notices
        assert len(console.find()) == 4


@pytest.mark.slow
def test_a_linked_table_is_checked_against_its_server_through_a_restore(serve, short_path):
    server, data = with_approved_rules(serve()), short_path / "a"
    changes = {"table": {"id": "A"}, "link": link_section(short_path, "A", server)}
    with closing((table := virtual_table(data, **changes)).rig):
        deal(table, 1)
        table.start(1)
        backup = uth("backup", "--data", data, "--to", short_path / "backups").stdout.strip()
        table.finish()
        deal(table, 1)
    assert "controller: 3." in uth("verify", "--data", data).stdout
    assert "Round 2 is missing" in uth("verify", "--data", backup, "--config", server.config).stderr
    assert "linked" in uth("report", "--data", data).stderr

    uth("restore", backup, "--data", data, "--replace")
    with closing((table := virtual_table(data, **changes)).rig):
        table.deck.random.seed(9)
        table.rig.pass_time(100)
        table.approve(events.Reconcile(lost_stakes=0))
        deal(table, 1)
        console = Console(table, site=server.settings.site)
        assert [(each.number, each.status) for each in console.find()] == [(n, "settled") for n in (3, 3, 2, 1)]
        assert console.now().items == []
    done = uth("verify", "--data", data)
    assert (done.returncode, "rounds 2 to 3, were lodged before" in done.stdout) == (0, True)
    server.kill()
    assert uth("verify", "--data", data).returncode == 3


@pytest.mark.slow
def test_a_server_that_lost_its_archive_is_told_everything_again(serve, short_path):
    server = serve()
    changes = {"table": {"id": "A"}, "link": link_section(short_path, "A", server)}
    with closing((table := virtual_table(short_path / "a", **changes)).rig):
        deal(table, 1)
        backup = uth("backup", "--data", server.settings.site.folder, "--to", short_path / "backups").stdout.strip()
        deal(table, 2)
        server.kill()
        shutil.rmtree(server.settings.site.folder)
        uth("restore", backup, "--data", server.settings.site.folder)
        server.start()
        deal(table, 1)
        assert [each.number for each in Console(table, site=server.settings.site).find()] == [4, 3, 2, 1]


@pytest.mark.parametrize("kind", ["event", "round"])
def test_a_damaged_round_is_an_alert_and_stops_neither_filing_nor_the_table(tmp_path, kind):
    with closing((table := virtual_table(tmp_path)).rig):
        table.start(1)
        table.finish()
        with forging(tmp_path) as db:
            db.execute(
                "UPDATE entries SET body = '{' WHERE seq = (SELECT max(seq) FROM entries WHERE kind = ?)", [kind]
            )
        assert [item.text for item in Console(table).now().items] == [
            "Round 1 cannot be read from the journal. Run `uth verify`."
        ]
        if kind == "round":
            with refused("cannot be read"):
                table.approve(events.Amend(round=1, reason="Dispute"))


@pytest.mark.slow
def test_a_damaged_archive_stops_no_play(data):
    (data / "pit.db").write_bytes(b"not a database" * 100)
    with closing((table := virtual_table(data)).rig):
        table.start(1)
        table.finish()
        assert len(table.history) == 4


@pytest.mark.slow
def test_a_report_leaves_a_backup_as_it_was(data, tmp_path):
    (data / "pit.db").unlink()
    backup = Path(uth("backup", "--data", data, "--to", tmp_path / "backups").stdout.strip())
    before = {path.name: path.read_bytes() for path in backup.iterdir()}
    assert "Demo dealer" in uth("report", "--data", backup, "--day", "2029-12-31").stdout
    assert {path.name: path.read_bytes() for path in backup.iterdir()} == before
