"""Each box has one account, and each payment one original slip."""

from contextlib import ExitStack

import pytest

from controller.game import events
from controller.jackpot.schema import LEDGER
from controller.ops import restoring
from controller.pit import payouts, settling
from controller.problem import Problem
from controller.slips.at_the_table import slips_of
from controller.staff.schema import STAFF
from controller.upkeep.checkup import check_up
from hil.staff import SECOND_SUPERVISOR, SUPERVISOR, demo_staff
from tests.books.support import BOARD, FULL_HOUSE, MEGA, NOTHING, QUADS, LinkedPit, call, close, copy_files, show
from tests.books.timed_pit import chip
from tests.pit.support import Console
from tests.support import refused, uth

HEARTS = {"board": "Kh 7h 3h 9s 2c", "dealer": "Qs Qc", "seats": {1: "8c 5d", 2: "Jd 4d"}}
FLUSH, KINGS, JACK = (events.KeyCards(seats={2: cards}) for cards in ("Jh 4h", "Kd 4d", "Jd 4d"))
STAKES = {"ante": 1000, "play": 4000}
STRAIGHT_FLUSH, VOID = "9s 8s", events.Void(reason="Misdeal")
MARKS = ("NOT VERIFIED", "NOT SETTLED", "IN DOUBT", "PAID", "COPY")


def marks(slip):
    return [mark for mark in MARKS if mark in slip]


@pytest.fixture
def console(open_table):
    console = Console(open_table(table={"rules": "side-bets"}))
    yield console
    assert check_up(console.hear().site).is_clean


@pytest.fixture
def table(console):
    return console.tables[0]


@pytest.fixture
def pit(tmp_path):
    with ExitStack() as stack:
        yield LinkedPit(tmp_path, stack, "A")


def lose(table, **stakes):
    table.start(1, 2, **HEARTS)
    table.go_to("showdown")
    if stakes:
        table.key_amounts(2, stakes)
    table.finish()


def amend_at_the_table(table, *corrections):
    table.approve(events.Amend(round=1, reason="Dispute"), SECOND_SUPERVISOR)
    for correction in corrections:
        table.approve(correction)
    table.verify()
    table.next()


def win(table, hole):
    table.start(1, also=["jackpot"], seats={1: hole}, **BOARD)
    table.go_to("showdown", keying=False)
    table.key_amounts(1, STAKES)
    table.verify()
    table.next()


def test_a_difference_is_recorded_only_in_money_and_the_next_counts_from_that(table, console):
    lose(table)
    console.amend(1, FLUSH)
    with refused("Key the box's stakes first", Problem):
        console.record(2, 12_500, is_all=True)
    with refused("must be 4x", Problem):
        console.key_stakes(2, ante=1000, play=1000)
    console.key_stakes(2, **STAKES)
    assert console.accounts() == {2: 12_500}
    console.record(2, 12_500)
    console.amend(1, KINGS)
    # The Blind goes from 3:2 to a push.
    assert console.accounts() == {2: -1500}


def test_the_stakes_of_a_void_round_can_still_be_keyed(table, console):
    lose(table)
    console.amend(1, VOID)
    console.key_stakes(2, **STAKES)
    assert console.accounts() == {1: None, 2: 6000}


@pytest.mark.parametrize(("amount", "after_correcting_back"), [(11_000, {2: -11_000}), (0, {})])
def test_a_settled_or_forgone_box_stays_so_when_another_is_amended(table, console, amount, after_correcting_back):
    lose(table, **STAKES)
    console.amend(1, KINGS)
    console.record(2, amount, is_all=True)
    console.amend(1, events.KeyCards(seats={1: "8c 6d"}))
    assert console.accounts() == {}
    with refused("recorded already", Problem):
        console.record(2, 11_000)
    console.amend(1, JACK)
    assert console.accounts() == after_correcting_back


def test_only_the_console_is_told_to_pay_for_an_amendment_at_the_table(table, console):
    lose(table, **STAKES)
    amend_at_the_table(table, KINGS)
    assert ("Move no money" in table.notices, "pay" in table.notices.lower()) == (True, False)
    assert [item.detail for item in console.items("difference")] == ["Seat 2: pay $110.00."]


def test_a_box_s_wagers_and_its_award_are_one_figure(table, console):
    win(table, FULL_HOUSE)
    console.amend(1, events.KeyCards(seats={1: QUADS}))
    # The Blind goes from 3:1 to 10:1, and the jackpot from $55 to $255.
    assert [(item.kind, item.detail) for item in console.now().items] == [("difference", "Seat 1: pay $270.00.")]
    with refused("stays owed", Problem):
        console.record(1, 10_000, is_all=True)
    console.record(1, 25_000)
    assert [(each.to_move, each.award) for each in console.recall(1).differences] == [(2000, 0)]
    console.amend(1, events.KeyCards(seats={1: FULL_HOUSE}))
    assert console.accounts() == {1: -25_000}
    console.record(1, -25_000)
    assert console.now().items == []


def test_the_lines_of_an_account_stay_as_they_were_while_it_is_settled_in_parts(table, console):
    def account():
        return console.recall(1).differences[0]

    win(table, FULL_HOUSE)
    console.amend(1, events.KeyCards(seats={1: NOTHING}))
    first = account()
    assert (first.lines[-1].was, first.lines[-1].now) == ("won $55.00", "none")
    console.record(1, -2000)
    assert (account().lines, account().to_move) == (first.lines, first.to_move + 2000)
    console.record(1, 0, is_all=True)
    assert account().lines == first.lines
    rest = -first.to_move / 100 - 20
    assert f"$0.00 was taken from seat 1, and the other ${rest:.2f} is forgone" in account().entries[-1].words


def test_an_entry_goes_one_way_only_and_is_made_once_and_can_be_reversed(table, console):
    win(table, QUADS)
    console.amend(1, events.KeyCards(seats={1: FULL_HOUSE}))
    with refused("is to be taken", Problem):
        console.record(1, 10_000)
    for _ in range(2):
        console.record(1, -10_000, id="sent twice")
    with refused("recorded already, as .100.00", Problem):
        console.record(1, -5000, id="sent twice")
    console.record(1, -5000, is_all=True)
    assert console.now().items == []
    left = []
    for _ in range(2):
        console.reverse(1)
        left += [item.detail for item in console.now().items]
    assert left == ["Seat 1: take $170.00.", "Seat 1: take $270.00."]


@pytest.mark.slow
def test_a_large_award_takes_two_to_record_and_two_to_reverse(open_table):
    console = Console(table := open_table(procedures={"second_signature_above": 5_000_000}))
    (table.rig.data / STAFF.filename).write_bytes(demo_staff())
    win(table, NOTHING)
    amend_at_the_table(table, events.KeyCards(seats={1: MEGA}))
    (due,) = console.accounts().values()
    assert (console.record(1, due), console.accounts()) == (False, {1: due})
    assert (console.record(1, due, SECOND_SUPERVISOR), console.accounts()) == (True, {})
    assert (console.reverse(1), console.accounts()) == (False, {})
    assert (console.reverse(1, SECOND_SUPERVISOR), console.accounts()) == (True, {1: due})


def test_a_box_that_was_settled_by_eye_is_closed_on_the_supervisor_s_word(table, console):
    table.approve(events.RetireReader())
    table.start(2)
    table.finish()
    console.amend(1, events.KeyCards(board=HEARTS["board"], dealer="Qs Qc", seats={2: "Jh 4h"}))
    console.record(2, 700)
    console.amend(1, KINGS, events.KeyStakes(seat=2, **STAKES))
    assert console.accounts() == {2: -1500}


def sign_with_the_link_down(table, hole):
    show(table, hole)
    table.cable.is_cut = True
    table.approve(events.VerifyAward())


def print_at_the_table(table):
    table.do(events.PrintSlips())
    with table.rig.journal.reading() as journal:
        return slips_of(table.rig.table.state, journal, table.rig.file.currency)[0]


def reconnect(table):
    table.cable.is_cut = False
    call(table)


def test_a_slip_that_is_out_when_its_round_is_voided_is_to_be_recovered(pit):
    console = Console(table := pit.table("A"), site=pit.site)
    sign_with_the_link_down(table, STRAIGHT_FLUSH)
    assert "Hit id" in (slip := print_at_the_table(table))
    assert (marks(slip), "TAX" in slip) == ([], False)
    table.approve(VOID)
    assert "Take back any chips paid for the win at seat 1" in table.notices
    reconnect(table)
    assert [item.recovery.amount for item in console.items("recovery")] == [125_500]


def test_so_is_one_that_the_ledger_hears_of_after_a_copy_of_its_table_has_voided_the_round(pit, tmp_path):
    sign_with_the_link_down(table := pit.table("A"), STRAIGHT_FLUSH)
    copy = pit.table("A", data=copy_files(table.rig.data, tmp_path / "copy"))
    print_at_the_table(table)
    table.approve(VOID)
    copy.approve(VOID)
    call(copy)
    assert [(hit.status, hit.paid) for hit in pit.ledger.hits] == [("rejected", 0)]
    reconnect(table)
    assert [(hit.status, hit.to_recover) for hit in pit.ledger.hits] == [("rejected", 125_500)]


def test_a_slip_counts_towards_the_award_that_a_correction_gives_in_its_place(pit):
    sign_with_the_link_down(table := pit.table("A"), STRAIGHT_FLUSH)
    print_at_the_table(table)
    table.approve(events.KeyCards(seats={1: MEGA}))
    table.verify()
    slip = print_at_the_table(table)
    assert (table.seat(1).paid_before, "Still owed $48,745.00" in slip, "TAX" in slip) == (125_500, True, True)
    close(table)
    reconnect(table)
    assert pit.ledger.balance("players:winnings") == 5_000_000


def printed(console):
    return marks(payouts.print_slip(console.pit, console.items("hit")[0].hit.id, SUPERVISOR))


def test_the_console_prints_only_a_copy_of_what_the_table_printed(pit):
    console = Console(table := pit.table("A"), site=pit.site)
    sign_with_the_link_down(table, MEGA)
    print_at_the_table(table)
    reconnect(table)
    assert printed(console) == ["COPY"]


def test_the_table_prints_no_slip_that_the_console_may_have(pit):
    show(table := pit.table("A"), MEGA)
    table.verify()
    table.cable.is_cut = True
    table.rig.restart()
    with refused("Print the slip"):
        table.do(events.PrintSlips())


def test_after_a_restore_there_is_no_original_until_the_hit_is_confirmed_as_unpaid(pit):
    console = Console(table := pit.table("A"), site=pit.site)
    show(table, MEGA)
    table.verify()
    for made in (pit.back_up(), None):
        assert printed(console) == []
        pit.restore(made or pit.back_up())
        call(table, table)
        assert printed(console)[0] == "IN DOUBT"
        payouts.confirm(console.pit, console.items("hit")[0].hit.id, 0, SUPERVISOR, "No slip at the cage")
    assert [printed(console), printed(console)] == [[], ["COPY"]]


def test_a_rise_after_a_slip_has_a_slip_for_the_rise_alone(pit):
    console = Console(table := pit.table("A"), site=pit.site)
    table.start(1, also=["jackpot"], seats={1: MEGA}, **BOARD)
    table.cable.is_cut = True
    table.go_to("showdown")
    table.verify()
    print_at_the_table(table)
    reconnect(table)
    assert "Pay only   $0.50" in payouts.print_slip(console.pit, console.items("hit")[0].hit.id, SUPERVISOR)


def test_a_side_win_s_slip_follows_its_own_box_and_has_the_tax_flag(table, console):
    table.start(1, 2, also=["bad_beat"], board="Qs Js Ts 2h 2d", dealer="As Ks", seats={1: "9s 8s", 2: "7c 4d"})
    table.go_to("showdown", keying=False)
    table.key_amounts(1, STAKES | {"bad_beat": 2000})
    table.verify()
    table.finish()

    def slip():
        return payouts.print_win_slip(console.pit, console.recall(1).id, 1, SUPERVISOR)

    assert (marks(first := slip()), "REPORT FOR TAX" in first) == (["PAID"], True)
    console.amend(1, events.KeyCards(seats={2: "7c 5d"}))
    assert marks(slip()) == ["PAID", "COPY"]
    amend_at_the_table(table, events.KeyStakes(seat=1, **STAKES, bad_beat=2500))
    assert (marks(last := slip()), "Still owed $37,500.00" in last) == (["NOT SETTLED"], True)
    assert "REPORT FOR TAX" in uth("history", "--data", table.rig.data, "--slips").stdout


def test_a_restore_of_the_ledger_alone_reopens_what_was_settled_since(pit):
    console = Console(table := pit.table("A"), site=pit.site)
    lose(table, **STAKES)
    console.amend(1, KINGS)
    made = pit.back_up()
    console.record(2, 11_000)
    pit.server.switch_off()
    restoring.restore(made, pit.server.data, replace=True, only=[LEDGER])
    pit.server.switch_on()
    assert len(console.items("difference")) == 1


def a_second_mega_rises(pit):
    """Round 1's jackpot wager is taken off, so round 2's Mega is worth the whole meter. Returns what is owed for it."""
    console = Console(table := pit.table("A"), site=pit.site)
    with pit.ledger.admin() as admin:
        admin.adjust("mega", 4_000_000)
    call(table)
    for _ in range(2):
        win(table, MEGA)
        table.clear()
    amend_at_the_table(table, chip(1, False))
    call(table)
    (item,) = console.items("hit")
    return console, item.hit


def put_the_first_wager_back(console):
    amend_at_the_table(console.tables[0], chip(1))
    call(*console.tables)


def test_a_slip_that_is_out_can_be_recorded_as_paid_after_its_worth_has_fallen(pit):
    console, hit = a_second_mega_rises(pit)
    payouts.print_slip(console.pit, hit.id, SUPERVISOR)
    put_the_first_wager_back(console)
    payouts.pay_rest(console.pit, hit.id, SUPERVISOR, "The cage paid the slip", hit.owed)
    assert (hit.owed, [each.paid for each in pit.ledger.hits if each.id == hit.id]) == (4_000_000, [9_000_050])


def test_a_payment_that_was_reversed_is_not_kept_when_the_worth_falls(pit):
    console, hit = a_second_mega_rises(pit)
    payouts.pay_rest(console.pit, hit.id, SUPERVISOR, "By mistake", hit.owed)
    found = console.recall(2)
    settling.reverse(console.pit, found.id, 1, found.differences[0].entries[-1].number, SUPERVISOR, "Never paid")
    put_the_first_wager_back(console)
    assert [item for kind in ("hit", "recovery", "difference") for item in console.items(kind)] == []


def test_the_award_on_a_slip_can_be_recorded_though_the_box_s_figure_is_less_by_its_stake(table, console):
    table.start(1, seats={1: QUADS}, **BOARD)
    table.finish()
    console.amend(1, chip(1))
    (account,) = console.recall(1).differences
    payouts.print_slip(console.pit, account.hit, SUPERVISOR)
    console.record(1, account.award)
    assert (account.award, account.to_move, console.accounts()) == (25_500, 25_000, {1: -500})


def test_a_table_prints_no_second_original_after_the_console_s_though_the_cards_are_keyed_again(pit):
    console = Console(table := pit.table("A"), site=pit.site)
    show(table, MEGA)
    table.verify()
    payouts.print_slip(console.pit, console.items("hit")[0].hit.id, SUPERVISOR)
    table.cable.is_cut = True
    table.rig.pass_time(30)
    for cards in ("As 3d", MEGA):
        table.approve(events.KeyCards(seats={1: cards}))
    table.verify()
    with refused("not possible now"):
        print_at_the_table(table)


def test_what_was_forgone_is_not_taken_again_when_the_cards_go_up_and_back(table, console):
    def key(cards):
        amend_at_the_table(table, events.KeyCards(seats={1: cards}))
        return console.accounts().get(1, 0)

    win(table, QUADS)
    key(FULL_HOUSE)
    console.record(1, 0, is_all=True)
    assert key(QUADS) == 0
    console.record(1, rise := key(STRAIGHT_FLUSH))
    assert key(QUADS) == -rise


def test_a_play_keyed_at_the_console_must_go_with_the_ante_that_was_keyed_before(table, console):
    table.start(1, 2, **HEARTS)
    table.go_to("showdown")
    table.approve(events.CorrectChoice(seat=2, choice="fold", street="river"))
    table.finish()
    console.amend(1, events.SetSpot(seat=2, wager="trips", chip=True))
    console.key_stakes(2, ante=1000, trips=1000)
    console.amend(1, events.CorrectChoice(seat=2, choice="play", street="river"))
    with refused("Play", Problem):
        console.key_stakes(2, play=1500)
