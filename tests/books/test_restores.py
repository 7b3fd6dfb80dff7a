"""Restores, images and clones, of either side."""

from contextlib import closing
from pathlib import Path

import pytest

from controller.game import events
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.ops import backup, restoring
from controller.problem import Problem
from hil.staff import SECOND_SUPERVISOR
from tests.books.support import FULL_HOUSE, MEGA, NOTHING, QUADS, Cable, call, close, copy_files, deal, show
from tests.jackpot.links import Caller, Ledger
from tests.pit.support import Console
from tests.support import load_dumps, refused, uth, virtual_table

RECONCILE = events.Reconcile(lost_stakes=0)


def hits(pit):
    return [(hit.id, hit.uid, hit.table, hit.amount, hit.paid) for hit in pit.ledger.hits]


def takes_wagers(table):
    call(table)
    return "No new jackpot wagers" not in table.notices


@pytest.mark.parametrize("tell", [True, False], ids=["by uth restore", "unannounced"])
def test_a_mega_that_was_won_since_the_backup_is_not_offered_again(pit, tell):
    a, b = pit.table("A"), pit.table("B")
    made = pit.back_up()
    deal(a, NOTHING, MEGA)
    call(b)
    before, a.cable.is_cut = hits(pit), True
    pit.restore(made, tell)
    b.rig.restart()
    assert (takes_wagers(b), "suspended" in b.notices) == (False, True)
    with refused("It waits for A", Problem), pit.ledger.admin() as admin:
        admin.adjust("mega", 1)
    a.cable.is_cut = False
    assert (takes_wagers(a), takes_wagers(b), hits(pit), b.view.meters["mega"]) == (True, True, before, 5_000_000)


@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("restores", [1, 2])
def test_amounts_and_hit_numbers_come_out_as_they_were_whoever_is_first(pit, first, restores):
    tables = a, b = pit.table("A"), pit.table("B")
    made = pit.back_up()
    deal(a)
    deal(b, MEGA, QUADS)
    deal(a, NOTHING, MEGA)
    deal(b)
    before = hits(pit), pit.ledger.read(lambda ledger: ledger.head.balances)
    for _ in range(restores):
        pit.restore(made)
        call(tables[first], tables[1 - first], *tables)
        assert (hits(pit), pit.ledger.read(lambda ledger: ledger.head.balances)) == before
    assert (pit.audit(*tables).differences, takes_wagers(a), takes_wagers(b)) == ([], True, True)


def test_more_messages_than_one_batch_holds_are_resent(pit, monkeypatch):
    monkeypatch.setattr("controller.table.link.resend_cursor.MOST_MESSAGES", 2)
    a, b = pit.table("A"), pit.table("B")
    deal(a)
    made = pit.back_up()
    deal(a, *[FULL_HOUSE] * 4)
    before = hits(pit)
    pit.restore(made)
    assert (takes_wagers(a), takes_wagers(b), takes_wagers(a), hits(pit)) == (False, True, True, before)


def test_two_supervisors_write_a_table_off_and_its_late_messages_are_still_booked(pit):
    a, b = pit.table("A"), pit.table("B")
    made = pit.back_up()
    deal(a, MEGA)
    call(b)
    (lost,), a.cable.is_cut = hits(pit), True
    pit.restore(made)
    call(b)
    for _ in range(2):
        with pit.ledger.admin() as admin:
            assert not admin.write_off("A")
    assert not takes_wagers(b)
    with pit.ledger.admin(SECOND_SUPERVISOR) as admin:
        assert admin.write_off("A")
    assert takes_wagers(b)
    deal(b, QUADS)
    assert pit.ledger.hits[0].id > lost[0]
    a.cable.is_cut = False
    call(a)
    assert (hits(pit)[1], pit.ledger.balance("players:stakes")) == (lost, -1000)


@pytest.mark.parametrize("comes_back", [True, False], ids=["the winner's machine comes back", "written off"])
def test_a_spare_cannot_reopen_the_pools_without_a_hit_that_another_table_witnessed(pit, comes_back):
    a, b = pit.table("A"), pit.table("B")
    made = pit.back_up()
    restoring.restore(backup.back_up(a.rig.data, pit.folder / "of a", keep=1), pit.folder / "spare", replace=False)
    deal(a, MEGA)
    call(b)
    pit.restore(made)
    (spare := pit.table("A", pit.folder / "spare")).approve(RECONCILE)
    assert [takes_wagers(table) for table in (b, spare, b, spare)] == [False] * 4
    with refused("no machine has resent that hit", Problem), pit.ledger.admin() as admin:
        admin.adjust("mega", 1)
    call(a, a) if comes_back else pit.write_off("A")
    assert (takes_wagers(b), [hit.paid for hit in pit.ledger.hits]) == (True, [5_000_050] * comes_back)


def test_a_hit_that_looks_owed_after_a_restore_is_confirmed_before_it_is_paid(pit):
    a, b = pit.table("A"), pit.table("B")
    a.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", seats={1: MEGA})
    a.cable.is_cut = True
    a.go_to("showdown")
    close(a)
    a.cable.is_cut = False
    call(a)
    made, (hit,) = pit.back_up(), pit.ledger.hits
    with pit.ledger.admin() as admin:
        assert admin.boxes.pay_rest(hit.id) == 50
    pit.restore(made)
    call(a, b)
    with refused("confirm it first", Problem), pit.ledger.admin() as admin:
        admin.boxes.pay_rest(hit.id)
    with pit.ledger.admin() as admin:
        assert "$0.30 had been paid, and $0.20 is still owed" in admin.boxes.confirm(hit.id, 30)
        assert admin.boxes.pay_rest(hit.id) == 20
    assert pit.ledger.balance("players:winnings") == 5_000_050


@pytest.mark.parametrize("hears", [True, False], ids=["told in time", "paid twice, and booked so"])
def test_a_written_off_table_that_still_shows_a_hit_which_the_pit_has_paid(pit, hears):
    a, b = pit.table("A"), pit.table("B")
    show(a, MEGA)
    a.approve(events.VerifyAward())
    a.cable.is_cut = True
    pit.restore(pit.back_up())
    call(b)
    pit.write_off("A")
    with pit.ledger.admin() as admin:
        admin.boxes.confirm(number := admin.ledger.hits()[0].id, 0)
        assert admin.boxes.pay_rest(number) == 5_000_050
    a.cable.is_cut = not hears
    call(a)
    assert (a.seat(1).paid_before, "Pay only what is left" in a.notices) == (5_000_050 if hears else None, hears)
    close(a)
    a.cable.is_cut = False
    call(a)
    assert pit.ledger.balance("players:winnings") == (1 if hears else 2) * 5_000_050
    assert ("$50,000.50 that it had already had" in a.notices) != hears


def test_a_table_that_has_no_point_of_the_ledger_shows_a_rewound_one_by_the_gap_in_its_messages(pit):
    old = Caller(Cable(pit.server, pit.keys["A"]), pit.server.service.settings.terms)
    old.wager(1)
    made = pit.back_up()
    old.wager(2)
    pit.restore(made, tell=False)
    old.seen = None
    assert old.send(old.message("wager", 3, amount=500)).history.is_suspended
    assert list(pit.ledger.read(lambda ledger: ledger.history.suspension.awaited)) == ["A", "B"]


def test_the_wagers_of_both_of_two_clones_are_booked_and_both_stop_until_one_is_reconciled(pit):
    real = pit.table("A")
    deal(real)
    clone = pit.table("A", copy_files(real.rig.data, pit.folder / "clone"))
    for table in (real, clone):
        table.bet(1, "jackpot")
        table.stack(board="Qs Js Ts 2h 2d", seats={1: MEGA if table is clone else NOTHING})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(type(real.rig), "_is_time_to_call", lambda _: False)
        real.next()
        clone.next()
    assert [takes_wagers(table) for table in (real, clone, real)] == [True, False, False]
    for table in (real, clone):
        table.go_to("showdown")
        close(table)
    assert (pit.ledger.balance("players:stakes"), pit.ledger.hits[0].paid) == (-1500, 5_000_150)
    assert "must be reconciled" in pit.audit(real, clone).differences[0]
    real.approve(RECONCILE)
    assert (takes_wagers(real), takes_wagers(clone), "Another machine" in clone.notices) == (True, False, True)
    assert pit.audit(real).differences == []


def test_a_lone_table_that_lost_its_write_ahead_log_notices_at_once_and_loses_no_more(tmp_path):
    with closing((table := virtual_table(tmp_path / "a")).rig):
        deal(table)
        table.rig.restart()
        deal(table, NOTHING, NOTHING)
        (data := copy_files(table.rig.data, tmp_path / "b") / "journal.db-wal").unlink()
    with closing((table := virtual_table(data.parent)).rig):
        assert (len(table.history), "must reconcile" in table.notices) == (1, True)
        deal(table, *[NOTHING] * 4)
        table.approve(events.Amend(round=1, reason="Misdeal"))
        table.approve(events.Void(reason="Misdeal"))
        table.rig.restart()
        assert (ledger := Ledger(table.rig.jackpot.controller.database)).balance("players:stakes") == -1000
        assert not takes_wagers(table)
        table.approve(RECONCILE)
        deal(table, MEGA)
        assert [hit.paid for hit in ledger.hits] == [5_000_150]


def test_a_server_restored_between_a_restored_tables_first_two_calls_loses_nothing(pit):
    a, b = pit.table("A"), pit.table("B")
    made = pit.back_up()
    deal(a, MEGA)
    a.start(1, also=["jackpot"], board="Qs Js Ts 2h 2d", seats={1: QUADS})
    a.cable.is_cut = True
    a.go_to("showdown")
    close(a)
    restoring.restore(backup.back_up(a.rig.data, pit.folder / "of a", keep=1), pit.folder / "spare", replace=False)
    spare, restores = pit.table("A", pit.folder / "spare", is_cut=True), [lambda: pit.restore(made, tell=False)]
    spare.cable.is_cut, spare.cable.after_each_call = False, lambda: restores and restores.pop()()
    call(spare, spare, b)
    spare.approve(RECONCILE)
    assert (takes_wagers(spare), [hit.paid for hit in pit.ledger.hits]) == (True, [5_000_050, 25_500])
    assert pit.ledger.balance("players:stakes") == -1000


def test_a_round_that_is_open_in_an_image_is_not_played_again(pit):
    real = pit.table("A")
    show(real, MEGA)
    image = copy_files(real.rig.data, pit.folder / "image")
    close(real)
    table = pit.table("A", image)
    assert (table.view.phase, table.history[0].status, "must reconcile" in table.notices) == ("betting", "void", True)
    assert [hit.status for hit in pit.ledger.hits] == ["paid"]


@pytest.mark.parametrize("is_restored", [False, True])
def test_an_image_whose_open_round_was_voided_comes_back_and_undoes_no_payment(pit, is_restored):
    real = pit.table("A")
    show(real, MEGA)
    data = copy_files(real.rig.data, pit.folder / "image")
    close(real)
    table = pit.table("A", data, is_cut=True)
    table.approve(events.Void(reason="Not on the felt"))
    if is_restored:
        restoring.restore(backup.back_up(data, pit.folder / "of a", keep=1), pit.folder / "spare", replace=False)
        table = pit.table("A", pit.folder / "spare")
    table.cable.is_cut = False
    assert (takes_wagers(table), "refused the rejection" in table.notices) == (False, True)
    table.approve(RECONCILE)
    assert [takes_wagers(table) for _ in range(3)] == [True] * 3
    assert ([hit.status for hit in pit.ledger.hits], table.view.meters["mega"]) == (["paid"], 5_000_000)


def test_a_round_number_that_a_restore_repeats_is_another_round(pit):
    a = pit.table("A")
    deal(a)
    made = backup.back_up(a.rig.data, pit.folder / "of a", keep=1)
    deal(a, QUADS)
    a.approve(events.Amend(round=2, reason="Misdeal"))
    a.approve(events.Void(reason="Misdeal"))
    restoring.restore(made, pit.folder / "spare", replace=False)
    spare = pit.table("A", pit.folder / "spare")
    spare.approve(RECONCILE)
    show(spare, MEGA)
    assert (spare.seat(1).paid_before, pit.ledger.hits[1].paid, pit.ledger.hits[1].remarks) == (None, 0, [])
    close(spare)
    assert a.history[1].id != spare.history[1].id


def test_an_amendment_that_a_restore_lost_or_left_open_is_not_paid_again(pit):
    a = pit.table("A")
    deal(a, FULL_HOUSE)
    a.approve(events.Amend(round=1, reason="It was quads"))
    a.approve(events.KeyCards(seats={1: QUADS}))
    a.key_what_is_asked()
    made = backup.back_up(a.rig.data, pit.folder / "of a", keep=1)
    a.next()
    with pit.ledger.admin() as admin:
        assert admin.boxes.pay_rest(pit.ledger.hits[1].id) == 20_000
    restoring.restore(made, pit.folder / "spare", replace=False)
    spare = pit.table("A", pit.folder / "spare")
    assert (spare.view.phase, "amendment of round 1 was open" in spare.notices) == ("betting", True)
    spare.approve(RECONCILE)
    spare.approve(events.Amend(round=1, reason="It was quads"))
    spare.approve(events.KeyCards(seats={1: QUADS}))
    spare.key_what_is_asked()
    spare.next()
    assert (pit.ledger.balance("players:winnings"), [hit.owed for hit in pit.ledger.hits]) == (25_500, [0, 0])


def test_a_lone_tables_ledger_alone_is_restored_and_its_journal_brings_it_up_to_date(tmp_path):
    data = tmp_path / "data"
    with closing((table := virtual_table(data)).rig):
        made = backup.back_up(data, tmp_path / "backups", keep=1)
        deal(table, NOTHING, MEGA, NOTHING)
    done = uth("restore", made, "--data", data, "--replace", "--only", "ledger")
    assert "had $15.00 more of stakes and $50,001.00 more of payouts" in done.stdout
    with closing((table := virtual_table(data)).rig):
        assert (len(table.history), table.view.meters["mega"], takes_wagers(table)) == (3, 5_000_050, True)
        assert Console(table).now().items[0].text == "The pools reopened after a restore of the ledger"


def test_a_backup_of_the_last_release_is_restored(tmp_path):
    (made := tmp_path / "backup").mkdir()
    load_dumps(Path(__file__).parents[1] / "stores/format_2", made)
    (made / "contents.txt").write_text("\n".join(store.filename for store in backup.STORES))
    restoring.restore(made, tmp_path / "data", replace=False)
    with closing((table := virtual_table(tmp_path / "data", table={"seats": 2})).rig):
        table.approve(RECONCILE)
        assert ([each.status for each in table.history], takes_wagers(table)) == (["settled", "void"], True)
        assert table.view.meters["mega"] == 5_000_050
    for store in (JOURNAL, LEDGER):
        with store.reading(made, as_stored=True) as db:
            assert db.execute("PRAGMA user_version").fetchone() == (2,)


def test_the_audit_finds_filed_rounds_that_the_ledger_lacks(pit):
    a = pit.table("A")
    made = pit.back_up()
    deal(a, QUADS)
    assert (pit.audit(a).rounds, pit.audit().differences) == (1, [])
    pit.server.switch_off()
    (pit.server.data / LEDGER.filename).write_bytes((made / LEDGER.filename).read_bytes())
    done = uth("jackpot", "audit", "--data", pit.server.data)
    assert done.returncode == 1
    assert "Table A, round 1, seat 1: a stake of $5.00 was filed, and the ledger has a stake of $0.00." in done.stdout
    assert "Four of a kind was paid $255.00, and the ledger has no such payment." in done.stdout


def test_the_audit_finds_money_in_the_ledger_that_no_filed_round_has(pit):
    a = pit.table("A")
    deal(a, QUADS, NOTHING)
    show(a, QUADS)
    assert (pit.audit(a).in_transit, pit.audit().differences) == (1, [])
    with pit.server.archive.writing() as sql:
        sql.execute("DELETE FROM rounds WHERE number = 1")
    assert pit.audit().differences == [
        "Table A, round 1, seat 1: nothing was filed, and the ledger has a stake of $5.00.",
        f"Table A, round 1, seat 1: no filed award matches hit {pit.ledger.hits[0].id}, Four of a kind of $255.00.",
    ]


def test_two_clones_that_file_an_entry_under_one_number_both_catch_up(pit):
    real = pit.table("A")
    clone = pit.table("A", copy_files(real.rig.data, pit.folder / "clone"))
    real.rig.restart()
    clone.rig.clock.seconds += 100
    for table in (real, clone):
        table.start(1)
        table.finish()
    assert real.rig.journal.read.first_close(1) == clone.rig.journal.read.first_close(1)
    for table in (real, clone, real):
        for _ in range(6):
            table.rig.pit_uplink.call()
        assert not table.rig.pit_uplink.is_behind


def test_a_table_that_went_back_past_a_reconciliation_is_told_by_the_archive_alone(pit):
    a = pit.table("A")
    deal(a)
    image, made = copy_files(a.rig.data, pit.folder / "image"), pit.back_up()
    deal(a, QUADS, NOTHING)
    a.rig.tell_the_pit()
    a.rig.close()
    restoring.restore(backup.back_up(a.rig.data, pit.folder / "own", keep=1), a.rig.data, replace=True)
    (a := pit.table("A")).approve(RECONCILE)
    deal(a)
    a.rig.tell_the_pit()
    a.rig.close()
    pit.server.switch_off()
    (pit.server.data / LEDGER.filename).write_bytes((made / LEDGER.filename).read_bytes())
    pit.server.switch_on()

    a = pit.table("A", image)
    assert takes_wagers(a)
    a.rig.tell_the_pit()
    assert not takes_wagers(a)
    a.approve(events.Reconcile(lost_stakes=1500))
    assert (pit.audit(a).differences, bool(pit.audit().lost)) == ([], True)


def test_late_wagers_that_a_hit_has_already_paid_out_do_not_reach_the_meter_again(pit):
    a, b = pit.table("A"), pit.table("B")
    made = pit.back_up()
    deal(a, NOTHING, NOTHING)
    deal(b, MEGA)
    a.cable.is_cut = True
    pit.restore(made)
    call(b)
    pit.write_off("A")
    assert [(hit.paid, hit.house_funded) for hit in pit.ledger.hits] == [(5_000_150, 100)]
    a.cable.is_cut = False
    call(a, b)
    assert (b.view.meters, pit.ledger.hits[0].house_funded) == (
        {"mega": 5_000_000, "major": 500_075, "minor": 150_045},
        0,
    )
