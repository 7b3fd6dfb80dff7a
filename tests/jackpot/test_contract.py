"""What the ledger does, whether it is embedded, served on SQLite or served on PostgreSQL.

Mega is seeded with 1000. Each wager of 500 gives it 50.15, and its reserve 10.
"""

import asyncio
import threading
from contextlib import ExitStack, closing
from functools import partial
from queue import Queue

import pytest

from controller.jackpot.keys import issue_key
from controller.jackpot.ledger_store import open_ledger
from controller.jackpot.rebuild import check_ledger
from controller.jackpot.schema import LEDGER
from controller.problem import Problem
from controller.protocol.jackpot import Receipt, TurnedAway
from controller.server.jackpot_endpoint import EmbeddedJackpot, JackpotEndpoint
from controller.server.settings import server_settings_from
from controller.storage.database import Damaged, StoreFailure
from controller.table.link.remote import RemoteJackpot
from controller.table.link.settings import LinkSettings
from controller.web.link_api import serving_link
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR, TECHNICIAN
from tests.jackpot.links import Caller, Ledger
from tests.support import slow

POOLS = {"mega": {"seed": 1000, "contribution": "10.03%", "reserve": "2%"}}


def serve_in_a_thread(stack, settings):
    started, done = Queue(), threading.Event()

    async def serve():
        async with serving_link(settings) as (_, (address,)):
            started.put(address)
            await asyncio.to_thread(done.wait)

    (thread := threading.Thread(target=asyncio.run, args=[serve()])).start()
    stack.callback(thread.join)
    stack.callback(done.set)
    return started.get(timeout=30)


@pytest.fixture(params=["embedded", "sqlite", slow("postgres")])
def link(request, tmp_path):
    on_postgres = request.param == "postgres"
    store = {"database": request.getfixturevalue("postgres").new_database()} if on_postgres else {"data": str(tmp_path)}
    server = {"mode": "test", "rules": "standard", **store}
    settings = server_settings_from({"server": server, "pools": POOLS, "web": {"port": 0}})
    with ExitStack() as stack:
        ledger = Ledger(stack.enter_context(closing(settings.database(LEDGER))))
        if request.param == "embedded":
            controller = JackpotEndpoint(settings.database(LEDGER))
            jackpot = EmbeddedJackpot(controller, partial(controller.start, settings.ledger))
        else:
            address = serve_in_a_thread(stack, settings)
            with open_ledger(ledger.database) as opened:
                (tmp_path / "key").write_text(issue_key(opened, "A"))
            jackpot = RemoteJackpot(LinkSettings(urls=[address], key_file="key"), tmp_path)
        caller = Caller(stack.enter_context(closing(jackpot)), settings.terms)
        caller.ledger = ledger
        yield caller
        ledger.read(lambda ledger: check_ledger(ledger.sql))


def test_fractions_of_a_cent_are_carried(link):
    link.wager(*range(6))
    assert link.mega == 1300
    link.wager(7)
    assert link.mega == 1351


def test_a_hit_is_frozen_at_its_claim_and_celebrated_only_once_verified(link):
    link.wager(1, 2)
    advanced = link.ledger.balance("house:seeds")
    assert link.hit(2) == 1100
    assert (link.ledger.balance("meter:mega"), advanced - link.ledger.balance("house:seeds")) == (1000.3, 980)
    link.wager(3)
    assert (link.reply.board.winners, link.ledger.hits[0].status) == ([], "claimed")
    link.verify(2, SUPERVISOR, SECOND_SUPERVISOR)
    assert [(winner.table, winner.amount) for winner in link.reply.board.winners] == [("A", 1100)]
    link.tell("payment", 2, amount=1100)
    assert (link.ledger.balance("players:winnings"), link.ledger.hits[0].status) == (1100, "paid")


def test_only_supervisors_other_than_the_dealer_verify(link):
    link.wager(1)
    link.hit(1)
    for signers in ([], [TECHNICIAN], [DEALER], [SUPERVISOR]):
        link.tell("verification", 1, signers=signers, dealer=SUPERVISOR)
        assert ("signed by supervisors" in link.reply.receipts[0].remark, link.ledger.hits[0].signers) == (True, [])
    link.tell("payment", 1, amount=1050)
    assert "no verification" in link.ledger.hits[0].remarks[0]


def test_a_hit_whose_table_is_gone_is_paid_or_rejected_at_the_office(link):
    link.wager(1, 2)
    link.tell("claim", 1, award="mega", second_signature_above=1000)
    link.hit(2, "minor")
    mega, minor = (hit.id for hit in link.ledger.hits)
    with pytest.raises(Problem, match="for its table"), link.ledger.admin() as admin:
        admin.boxes.pay_rest(mega)
    Caller(link.link, link.terms, epoch="spare").send()
    for supervisor, paid in ((SUPERVISOR, 0), (SUPERVISOR, 0), (SECOND_SUPERVISOR, 1100)):
        with link.ledger.admin(supervisor) as admin:
            assert admin.boxes.pay_rest(mega) == paid
    with link.ledger.admin() as admin:
        admin.boxes.reject(minor)
    assert (link.ledger.balance("claimed"), link.ledger.balance("meter:minor")) == (0, 150_030)


def test_claims_told_again_to_a_restored_ledger_keep_their_prices_in_any_order(link):
    link.wager(1, 2)
    for number, price, position in ((2, 1000, 21), (1, 1100, 20)):
        claim = link.message("claim", number, award="mega")
        reply = link.send(claim, receipts=[Receipt(id=claim.id, amount=price, position=position)])
    worths = [(hit.amount, hit.house_funded) for hit in link.ledger.hits]
    assert (reply.board.meters["mega"], worths) == (1000, [(1000, 0), (1100, 0)])


def test_a_fixed_award_is_the_houses_to_pay(link):
    link.wager(1)
    kept = link.ledger.balance("house")
    assert link.tell("claim", 1, award="full_house", amount=5000) == 5000
    assert (link.mega, round(kept - link.ledger.balance("house"))) == (1050, 5000)


def test_a_repeat_gets_its_first_receipt_and_another_message_under_its_id_is_a_copys(link):
    link.wager(1)
    claim = link.message("claim", 1, award="mega")
    first = link.send(claim)
    link.wager(2)
    assert (link.send(claim).receipts, link.send(claim).board.meters["mega"]) == (first.receipts, 1050)
    reply = link.send(claim.model_copy(update={"origin": "B"}))
    assert (reply.needs_reconciling, len(link.ledger.hits), reply.board.meters["mega"]) == (True, 1, 1050)


def test_a_message_that_comes_before_its_turn_waits_for_it(link):
    link.send()
    wager, claim = link.message("wager", 1, amount=500), link.message("claim", 1, award="mega")
    early = link.send(claim, wager)
    assert (early.receipts, early.history.lacks_earlier) == ([], True)
    assert link.send(wager).applied == {wager.epoch: wager.id}
    assert link.send(claim).receipts[0].amount == 1050


def test_a_rejection_and_a_refund_put_everything_back(link):
    link.wager(1)
    link.hit(1)
    link.tell("rejection", 1)
    link.tell("refund", 1, amount=500)
    accounts = ("meter:mega", "reserve:mega", "house", "players:stakes")
    assert [link.ledger.balance(account) for account in accounts] == [1000, 0, 0, 0]


def test_the_house_funds_a_refund_whose_share_has_been_won(link):
    link.wager(1, 2)
    link.hit(2)
    link.tell("refund", 1, amount=500)
    assert (link.mega, link.ledger.balance("players:stakes")) == (1000, -500)


def test_the_house_restores_a_pool_that_was_paid_in_error(link):
    link.wager(1)
    kept = link.ledger.balance("house")
    link.hit_and_pay(1)
    link.tell("rejection", 1)
    assert (link.mega, link.reply.board.winners, round(kept - link.ledger.balance("house"))) == (1050, [], 1050)


def test_two_hits_together_are_ordered_and_the_pit_is_told(link):
    link.wager(1, 2)
    assert (link.hit(2), link.hit(1)) == (1100, 1000)
    assert "hit the Mega pool first" in link.reply.receipts[0].remark
    assert "after it" in link.ledger.hits[0].remarks[0]


def test_a_rejected_hit_tops_up_the_next_even_after_that_was_paid(link):
    link.wager(1, 2)
    link.hit(1)
    link.wager(3)
    assert link.hit_and_pay(3) == 1050
    link.tell("rejection", 1)
    later = link.ledger.hits[1]
    assert (later.amount, later.owed, link.mega) == (1150, 100, 1000)
    with link.ledger.admin() as admin:
        assert admin.boxes.pay_rest(later.id) == 100
    with pytest.raises(Problem, match="is paid"), link.ledger.admin() as admin:
        admin.boxes.pay_rest(later.id)


def test_the_house_funds_a_guarantee_and_is_repaid_if_the_overlap_goes(link):
    link.wager(1, 2)
    link.hit(1)
    kept = link.ledger.balance("house")
    assert (link.hit(2), link.tell("guarantee", 2, amount=1060)) == (1000, 1060)
    assert round(kept - link.ledger.balance("house")) == 60
    link.tell("rejection", 1)
    assert (link.ledger.hits[1].amount, link.ledger.balance("house")) == (1100, kept)


def test_whatever_a_table_paid_is_on_the_books(link):
    link.wager(1)
    link.hit(1)
    link.verify(1)
    link.tell("payment", 1, amount=1070)
    assert (link.ledger.balance("players:winnings"), link.ledger.hits[0].house_funded) == (1070, 20)


def test_a_claim_by_amendment_is_worth_what_the_pool_was_then(link):
    link.wager(1, 2, 3)
    assert (link.tell("claim", 1, award="mega", version=2), link.mega) == (1050, 1100)
    assert (link.tell("claim", 2, award="mega", version=2), link.mega) == (1050, 1050)


def test_what_is_over_a_cap_is_kept_for_after_the_next_hit(link):
    for supervisor in (SUPERVISOR, SECOND_SUPERVISOR):
        with link.ledger.admin(supervisor) as admin:
            admin.set_pool("mega", {"cap": 1060})
    link.wager(1, 2, 3)
    assert (link.mega, link.ledger.balance("overflow:mega")) == (1060, 90.45)
    assert (link.hit(3), link.mega, link.ledger.balance("overflow:mega")) == (1060, 1060, 30.45)


def test_changes_take_a_supervisor_and_are_on_the_record(link):
    link.wager(1)
    with pytest.raises(Problem, match="not a supervisor"), link.ledger.admin(TECHNICIAN):
        pass
    with pytest.raises(Problem, match="below the meter"), link.ledger.admin() as admin:
        admin.set_pool("mega", {"cap": 1049})
    with link.ledger.admin() as admin:
        admin.set_pool("mega", {"contribution": "20%"})
        admin.adjust("mega", -30)
    with link.ledger.admin(SECOND_SUPERVISOR) as admin:
        admin.adjust("mega", -30)
    link.wager(2)
    assert link.mega == 1120
    assert link.ledger.record[-3:] == [
        f"Mega: contribution from 10.03% to 20%, by {SUPERVISOR}: Ordered",
        f"Signed for, and awaiting a second supervisor: Mega adjusted by -$0.30, by {SUPERVISOR}: Ordered",
        f"Mega adjusted by -$0.30, with {SUPERVISOR}, by {SECOND_SUPERVISOR}: Ordered",
    ]


def test_a_table_on_other_terms_is_refused_with_the_reason(link):
    for name, value in {"currency": "EUR", "mode": "live"}.items():
        with pytest.raises(TurnedAway, match=f"Its {name} is"):
            link.send(link.message("wager", 1, amount=500), terms=link.terms.model_copy(update={name: value}))
    with pytest.raises(TurnedAway, match="another ledger"):
        link.send(ledger="elsewhere")
    assert link.ledger.balance("players:stakes") == 0


def test_a_wager_that_was_taken_on_other_rows_is_booked_and_its_table_is_told_the_links(link):
    for number, other in enumerate([{"stake": 100}, {"awards": {"full_house": "9:1"}}], start=1):
        reply = link.send(link.message("wager", number, amount=500), terms=link.terms.model_copy(update=other))
        assert (reply.board.terms, link.ledger.balance("players:stakes")) == (link.terms, -500 * number)


def test_a_new_epoch_fences_off_the_old_and_repeats_no_hit(link):
    link.wager(1)
    link.hit_and_pay(1)
    rewound = Caller(link.link, link.terms).send()
    assert rewound.history.newest.digest == link.last.digest
    restored = Caller(link.link, link.terms, epoch="second")
    assert (restored.hit_and_pay(1), restored.reply.needs_reconciling) == (1050, True)
    assert link.send().history.is_replaced
    restored.tell("reconciliation", 2, amount=1000, signers=[SUPERVISOR])
    assert (restored.reply.needs_reconciling, restored.mega) == (False, 1100)
    assert (link.ledger.balance("players:winnings"), "$10.00 of stakes" in link.ledger.record[-1]) == (1050, True)


def test_the_entries_are_append_only_and_the_audit_finds_a_changed_meter(link):
    link.wager(1)
    for statement in ("DELETE FROM transfers", "UPDATE postings SET kind = 'x'"):
        with pytest.raises(StoreFailure, match="append-only"), link.ledger.database.writing() as sql:
            sql.execute(statement)
    link.ledger.nudge("meter:mega", 1)
    with pytest.raises(Damaged, match="balances are not what its entries give"):
        link.ledger.read(lambda ledger: check_ledger(ledger.sql))
    link.ledger.nudge("meter:mega", -1)
