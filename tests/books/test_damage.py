"""Damaged files. Each stops only what depends on it, says so with its remedy, and is left as it is."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx
import pytest

from controller.game.cards import DECK
from controller.jackpot import sums
from controller.jackpot.rebuild import check_ledger
from controller.journal.reader import JournalReader
from controller.journal.replay import cards_in
from controller.journal.schema import STATE, checkpoint_hash
from controller.journal.verify import verify
from controller.ops import restoring
from controller.protocol.pit import RoundHashes
from controller.storage.database import Damaged
from tests.books.support import MEGA, NOTHING, QUADS, close, copy_files, deal, files_in, flip, show, zero_a_page_of
from tests.jackpot.links import Ledger, link_section, staffed
from tests.pit.support import console_headers
from tests.support import UTH, eventually, load_dumps, needs, uth, virtual_table

FORMAT_2 = Path(__file__).parents[1] / "stores/format_2"
CHECKS_AT_ONCE = [
    sys.executable,
    "-c",
    "import sys; from controller.upkeep import checkup; from controller.cli.main import main;"
    "checkup.FIRST_SECONDS = 0; del sys.argv[: sys.argv.index('run') - 1]; main()",
]


def stopped(data, *holes, then=lambda table: None):
    with closing((table := virtual_table(data)).rig):
        deal(table, *holes)
        then(table)
        table.rig.tell_the_pit()
        table.rig.table.stop()
    return data


def deal_an_ace_of_clubs(table):
    table.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", dealer="7c 4d", seats={1: "Ac Ks"})
    table.go_to("flop")


def health(http):
    answer = http.get("/health")
    return answer.status_code, answer.json()["status"], " ".join(answer.json()["problems"])


def on_the_console(http):
    items = http.get("/pit/api/now", headers=console_headers(http)).json()["items"]
    return " ".join(f"{item['text']} {item['detail']}" for item in items)


@pytest.mark.slow
def test_a_flipped_balance_stops_the_jackpot_and_nothing_else_until_it_is_rebuilt(run_table, tmp_path):
    table = run_table()
    table.open()
    deal(table)
    assert table.rig.process.stop() == 0
    data = table.rig.data
    with closing(sqlite3.connect(data / "jackpot.db")) as db, db:
        db.execute("""UPDATE head SET body = replace(body, '"meter:mega":5', '"meter:mega":7')""")
    damaged = (data / "jackpot.db").read_bytes()
    table.rig.start()
    table.rig.wait(lambda view: "balances are damaged" in table.notices and "reader" not in table.notices)
    assert ("uth rebuild" in table.notices, table.view.meters) == (True, {})
    assert health(table.rig.http)[:2] == (200, "degraded")
    assert all("uth rebuild" in text for text in (health(table.rig.http)[2], on_the_console(table.rig.http)))
    show(table, MEGA)
    assert table.seat(1).award is None
    close(table)
    for command in (["backup", "--to", tmp_path], ["jackpot", "audit"], ["jackpot", "status"]):
        done = uth(*command, "--data", data)
        assert (done.returncode, "uth rebuild" in done.stderr) == (1, True)
    assert table.rig.process.stop() == 0
    assert (data / "jackpot.db").read_bytes() == damaged
    assert "stands at Mega $50,000.50" in uth("rebuild", "--data", data).stdout
    assert [path.read_bytes() for path in data.glob("damaged-*/jackpot.db")] == [damaged]
    table.rig.start()
    table.rig.wait_for_start()
    table.rig.wait(lambda view: view.meters["mega"] == 5_000_050)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ("""UPDATE hits SET body = replace(body, '"paid":25500', '"paid":21500')""", "list of hits is damaged"),
        ("UPDATE hits SET is_open = 1", "list of hits is damaged"),
        ("DELETE FROM hits", "hits are not what its entries give"),
        ("UPDATE members SET body = '{'", "list of members is damaged"),
        ("UPDATE head SET body = x'ff'", "balances are damaged"),
        ("UPDATE head SET body = CAST(x'fb' AS TEXT) || substr(body, 2)", "balances are damaged"),
        ("DELETE FROM head", "balances are damaged"),
        ("UPDATE longer_movements SET micros = micros + 1", "meter readings are not"),
        ("UPDATE stake_sums SET wagers = wagers + 1", "stakes are not"),
        ("UPDATE award_sums SET paid = paid + 1", "awards are not"),
        ("UPDATE movements SET micros = micros + 1", "meter readings are not"),
    ],
)
def test_whatever_follows_from_the_postings_is_checked_and_rebuilt(tmp_path, change, finding):
    data = stopped(tmp_path, QUADS, MEGA)
    before = uth("jackpot", "status", "--data", data).stdout, uth("jackpot", "hits", "--data", data).stdout
    with closing(sqlite3.connect(data / "jackpot.db")) as db, db:
        sums.sum_up(db)
        assert db.execute(change).rowcount
    assert finding in uth("jackpot", "audit", "--data", data).stderr
    assert uth("rebuild", "--data", data).returncode == 0
    assert (uth("jackpot", "status", "--data", data).stdout, uth("jackpot", "hits", "--data", data).stdout) == before


def test_a_hit_that_no_posting_has_is_found_although_it_has_no_money(tmp_path):
    data = stopped(tmp_path, QUADS)
    with closing(sqlite3.connect(data / "jackpot.db")) as db, db:
        ledger = check_ledger(db)
        ledger.save_hit(replace(ledger.hits()[0], id=999, amount=0, paid=0, house_funded=0))
        with pytest.raises(Damaged, match="hits are not what its entries give"):
            check_ledger(db)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("journal.db", "UPDATE checkpoint SET seq = seq + 256"),
        ("journal.db", "UPDATE checkpoint SET state = CAST(x'fb' AS TEXT) || substr(state, 2)"),
        ("pit.db", "DROP TRIGGER filings_no_update; UPDATE filings SET seal = substr(seal, 2) || '0'"),
        ("pit.db", "UPDATE calendar SET body = '{'"),
        ("pit.db", "UPDATE rounds SET at = 1 << 62"),
        ("pit.db", "PRAGMA application_id = 1"),
    ],
)
def test_other_damage_is_not_blamed_on_sound_entries_and_a_rebuild_mends_it(tmp_path, name, change):
    with closing(sqlite3.connect(stopped(tmp_path, QUADS) / name)) as db:
        db.executescript(change)
    assert "`--only journal`" not in uth("verify", "--data", tmp_path).stderr
    assert "kept in" in uth("rebuild", "--data", tmp_path).stdout
    stopped(tmp_path, MEGA)
    assert "controller: 2." in uth("verify", "--data", tmp_path).stdout


def test_a_rebuild_leaves_a_newer_format_untouched(tmp_path):
    with closing(sqlite3.connect(stopped(tmp_path) / "pit.db")) as db:
        db.execute("PRAGMA user_version = 9")
    before = files_in(tmp_path)["pit.db"]
    assert ("left untouched" in uth("rebuild", "--data", tmp_path).stderr, files_in(tmp_path)["pit.db"]) == (
        True,
        before,
    )


def test_verify_replays_only_what_this_software_stored(tmp_path, monkeypatch):
    monkeypatch.setattr("controller.journal.writer._ROUNDS_BETWEEN_SNAPSHOTS", 2)
    for software, rounds in (("old", 3), ("new", 5)):
        monkeypatch.setattr("controller.table.recorder.software_fingerprint", lambda name=software: name)
        stopped(tmp_path, *[NOTHING] * rounds)
    assert [verify(tmp_path, RoundHashes(seals=[], next=None), name).replayed for name in ("old", "new", "next")] == [
        3,
        5,
        0,
    ]


def test_a_damaged_posting_cannot_be_rebuilt_and_says_what_can_be_done(tmp_path):
    flip(stopped(tmp_path, QUADS) / "jackpot.db", b'"handed_over":25500}', b'"handed_over":27500}')
    before = files_in(tmp_path)["jackpot.db"]
    done = uth("rebuild", "--data", tmp_path)
    assert (done.returncode, "`--only ledger`" in done.stderr, files_in(tmp_path)["jackpot.db"]) == (1, True, before)


def test_a_flipped_card_in_the_checkpoint_is_never_shown_and_the_round_is_rebuilt(tmp_path):
    data = stopped(tmp_path, NOTHING, then=deal_an_ace_of_clubs)
    flip(data / "journal.db", b'[1,0,"Ac"]', b'[1,0,"As"]')
    before = files_in(data)["journal.db"]
    with closing((table := virtual_table(data, opens=False)).rig):
        table.rig.pass_time(10)
        assert (table.hold, "uth rebuild" in table.view.prompt.detail, table.view.actions) == ("H12", True, [])
    assert files_in(data)["journal.db"] == before
    assert "checkpoint is damaged" in uth("verify", "--data", data).stderr
    assert uth("rebuild", "--data", data).returncode == 0
    with closing((table := virtual_table(data)).rig):
        table.go_to("showdown")
        assert (table.seat(1).hand.cards, table.seat(1).award) == (["Ac", "Ks"], None)


@pytest.mark.parametrize(
    ("closes", "finding"), [(False, "checkpoint is not what its events give"), (True, "never read or keyed")]
)
def test_verify_replays_the_events_so_a_checkpoint_with_a_good_hash_and_a_wrong_card_shows(tmp_path, closes, finding):
    data = stopped(tmp_path, NOTHING, then=deal_an_ace_of_clubs)
    with closing(sqlite3.connect(data / "journal.db")) as db, db:
        state, digest = db.execute(
            "SELECT replace(state, '\"Ac\"', '\"As\"'), entries.hash FROM checkpoint JOIN entries USING (seq)"
        ).fetchone()
        db.execute("UPDATE checkpoint SET state = ?, hash = ?", (state, checkpoint_hash(digest, state)))
    if closes:
        with closing((table := virtual_table(data)).rig):
            table.go_to("showdown")
            close(table)
    done = uth("verify", "--data", data)
    assert (done.returncode, finding in done.stderr or "cannot have happened" in done.stderr) == (1, True), done.stderr


def test_damage_from_before_the_upgrade_is_not_given_a_good_hash(tmp_path):
    load_dumps(FORMAT_2, tmp_path)
    with closing(sqlite3.connect(tmp_path / "journal.db")) as db, db:
        round_ = JournalReader(db).recover().round
        db.execute("UPDATE checkpoint SET seq = (SELECT max(seq) FROM entries), state = ?", [_with_a_wrong_card(db)])
    with closing(sqlite3.connect(tmp_path / "jackpot.db")) as db, db:
        db.execute("""UPDATE head SET body = replace(body, '"meter:mega":5', '"meter:mega":7')""")
    with closing((table := virtual_table(tmp_path, opens=False, table={"seats": 2})).rig):
        assert table.hold == "H12"
    assert "stands at Mega $50,000.50" in uth("rebuild", "--data", tmp_path).stdout
    with closing((table := virtual_table(tmp_path, table={"seats": 2})).rig):
        assert (table.rig.table.state.round.deal.cards, table.view.meters["mega"]) == (round_.deal.cards, 5_000_050)


def _with_a_wrong_card(db):
    journal = JournalReader(db)
    state, read = journal.recover(), {card for entry in journal.events() for card in cards_in(entry)}
    state.round.deal.cards[state.round.deal.plan[0]] = next(card for card in DECK if card not in read)
    return STATE.dump_json(state).decode()


@pytest.mark.slow
@pytest.mark.parametrize("harm", [lambda path: path.write_bytes(b""), Path.unlink], ids=["emptied", "deleted"])
def test_a_journal_that_has_only_its_log_left_is_not_started_again(run_table, harm):
    table = run_table()
    table.open()
    deal(table)
    table.rig.kill()
    harm(table.rig.data / "journal.db")
    log = (table.rig.data / "journal.db-wal").read_bytes()
    table.rig.start()
    assert (table.hold, "`--only journal`" in table.view.prompt.detail) == ("H12", True)
    status, _, problems = health(table.rig.http)
    assert (status, "--only journal" in problems) == (503, True)
    eventually(lambda: "--only journal" in on_the_console(table.rig.http))
    assert table.rig.http.get("/metrics").status_code == 200
    assert [uth(command, "--data", table.rig.data).returncode for command in ("history", "verify", "rebuild")] == [
        1
    ] * 3
    assert table.rig.process.stop() == 0
    assert (table.rig.data / "journal.db-wal").read_bytes() == log


@pytest.mark.slow
def test_damage_that_no_round_needs_is_found_by_the_daily_check_and_the_doctor(run_table, tmp_path):
    table = run_table(launcher=CHECKS_AT_ONCE)
    table.open()
    deal(table, *[NOTHING] * 4)
    headers = console_headers(table.rig.http)
    checkup = eventually(lambda: table.rig.http.get("/pit/api/now", headers=headers).json()["checkup"])
    assert checkup["is_clean"]
    assert table.rig.process.stop() == 0
    with closing(sqlite3.connect(table.rig.data / "journal.db")) as db:
        (page,) = db.execute(
            "SELECT min(pageno) FROM dbstat WHERE name = 'entries' AND pagetype = 'leaf' AND path > '/001/'"
        ).fetchone()
    zero_a_page_of(table.rig.data / "journal.db", page)
    doctor, backed_up = (
        uth("doctor", "--config", table.rig.config),
        uth("backup", "--data", table.rig.data, "--to", tmp_path),
    )
    assert (doctor.returncode, "journal.db is damaged" in doctor.stdout) == (1, True)
    assert (backed_up.returncode, "journal.db is damaged" in backed_up.stderr) == (1, True)
    table.rig.start()
    table.rig.wait(lambda view: "journal.db is damaged" in table.notices)
    assert "--only journal" in health(table.rig.http)[2]
    assert "--only journal" in on_the_console(table.rig.http)
    deal(table)


def test_a_ledger_that_is_damaged_while_it_runs_stops_only_the_jackpot(run_table):
    table = run_table()
    table.open()
    with closing(sqlite3.connect(table.rig.data / "jackpot.db")) as db, db:
        db.execute("UPDATE head SET body = '{'")
    table.rig.wait(lambda view: "uth rebuild" in table.notices)
    deal(table)
    assert [seat.jackpot for seat in table.history[0].round.seats] == [0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_server_with_a_damaged_ledger_stays_up_and_tells_its_tables_and_its_console(
    serve, run_table, short_path, request, kind
):
    server = staffed(serve(request.getfixturevalue("postgres").new_database() if kind == "postgres" else None))
    table = run_table(link=link_section(short_path, "Demo", server))
    server.kill()
    with closing((ledger := Ledger.of(server)).database), ledger.database.writing() as sql:
        sql.execute("""UPDATE head SET body = replace(body, '"meter:mega":5', '"meter:mega":7')""")
    server.start()
    table.rig.wait(lambda view: "uth rebuild" in table.notices)
    with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as http:
        assert (health(http)[0], "uth rebuild" in health(http)[2], "uth rebuild" in on_the_console(http)) == (
            503,
            True,
            True,
        )
    server.kill()
    assert uth("rebuild", "--config", server.config).returncode == 0
    server.start()
    table.rig.wait(lambda view: not view.notices and view.meters["mega"] == 5_000_000)
    table.open()
    deal(table, QUADS)
    show(table)
    eventually(lambda: "both ways: 2. 1 of them" in uth("jackpot", "audit", "--config", server.config).stdout)


@pytest.mark.slow
@pytest.mark.parametrize("has_a_log", [True, False])
def test_a_card_that_has_gone_read_only_can_still_be_read_and_backed_up(tmp_path, has_a_log):
    needs("unshare", "-rm", "true", package="util-linux")
    with closing((table := virtual_table(tmp_path / "live")).rig):
        deal(table, QUADS, NOTHING)
        table.rig.tell_the_pit()
        card = copy_files(table.rig.data, tmp_path / "card") if has_a_log else table.rig.data
    assert (card / "journal.db-wal").exists() == has_a_log

    def on_the_card(*arguments):
        script = 'mount --bind "$0" "$0" && mount -o remount,bind,ro "$0" && exec "$@"'
        command = ["unshare", "-rm", "sh", "-c", script, card, UTH, *arguments, "--data", card]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    assert on_the_card("history", "--json").count("\n") == 2
    assert "controller: 2." in on_the_card("verify")
    assert "both ways: 2." in on_the_card("jackpot", "audit")
    restoring.restore(
        Path(on_the_card("backup", "--to", tmp_path / "backups").strip()), tmp_path / "spare", replace=False
    )
    assert uth("history", "--data", tmp_path / "spare", "--json").stdout.count("\n") == 2


@pytest.mark.parametrize(
    ("filename", "table"), [("journal.db", "entries"), ("jackpot.db", "postings"), ("pit.db", "orders")]
)
def test_a_flipped_bit_in_a_tables_definition_is_found_and_never_backed_up(tmp_path, filename, table):
    path = stopped(tmp_path / "table", QUADS) / filename
    content = path.read_bytes()
    start = content.index(f"CREATE TABLE {table} (".encode())
    head = content[start : content.index(b" NOT NULL", start)]
    flip(path, head + b" ", head + b"\xa0")  # The column's type swallows the NOT.
    refusal = uth("backup", "--data", path.parent, "--to", tmp_path / "backups").stderr
    assert f"the definition of {table} has changed" in refusal
