from contextlib import closing
from itertools import count

import pytest

from controller.game.position import JackpotChange
from controller.jackpot.books import LEDGER, Books
from controller.jackpot.embedded import EmbeddedJackpot
from controller.jackpot.pools import MICRO, Pools
from controller.link.messages import Message, Unreachable
from controller.table.settings import settings_from
from hil.bench import simulated_table

POOLS = Pools(mega={"seed": 1000, "contribution": "10.03%", "reserve": "2%"})


class Link:
    def __init__(self, folder):
        self.folder, self.ids = folder, count(1)
        self.setup = settings_from(simulated_table(folder, folder)).setup

    def message(self, kind, round_number, **rest):
        change = JackpotChange(kind=kind, round=round_number, seat=1, **rest)
        return Message(origin="a", id=next(self.ids), table="A", change=change)

    def exchange(self, *messages):
        """Opens the ledger afresh each time, so every test is also one of surviving a restart."""
        with closing(EmbeddedJackpot(self.folder, self.setup, POOLS)) as jackpot:
            return jackpot.exchange(messages)

    def tell(self, kind, round_number, **rest):
        return self.exchange(self.message(kind, round_number, **rest)).receipts[0].amount

    def wager(self, *rounds):
        for number in rounds:
            self.tell("wager", number, amount=500)

    @property
    def mega(self):
        return self.exchange().meters["mega"]

    def balance(self, account):
        with LEDGER.reading(self.folder) as db:
            assert sum(Books(db).balances().values()) == 0
            return Books(db).balance(account) / MICRO


@pytest.fixture
def link(tmp_path):
    return Link(tmp_path)


def test_fractions_of_a_cent_are_carried(link):
    link.wager(*range(6))
    assert link.mega == 1300
    link.wager(7)
    assert link.mega == 1351


def test_a_hit_takes_its_own_contribution_and_reseeds_from_the_reserve(link):
    link.wager(1, 2)
    advanced = link.balance("house:seeds")
    assert link.tell("claim", 2, award="mega") == 1100
    assert (link.balance("meter:mega"), link.balance("reserve:mega")) == (1000.3, 0)
    assert advanced - link.balance("house:seeds") == 980
    link.tell("payment", 2, award="mega")
    assert (link.balance("claimed"), link.balance("players:winnings")) == (0, 1100)


def test_a_fixed_award_is_the_houses_to_pay(link):
    link.wager(1)
    kept = link.balance("house")
    assert link.tell("claim", 1, award="full_house", amount=5000) == 5000
    assert (link.mega, round(kept - link.balance("house"))) == (1050, 5000)


def test_a_repeat_gets_its_first_receipt_and_moves_nothing(link):
    link.wager(1)
    claim = link.message("claim", 1, award="mega")
    first = link.exchange(claim)
    link.wager(2)
    assert (link.exchange(claim).receipts, link.mega) == (first.receipts, 1050)


def test_another_message_under_a_used_id_is_refused(link):
    wager = link.message("wager", 1, amount=500)
    link.exchange(wager)
    with pytest.raises(Unreachable, match="differs"):
        link.exchange(link.message("wager", 2, amount=500).model_copy(update={"id": wager.id}))


def test_a_claim_needs_a_wager(link):
    with pytest.raises(Unreachable, match="no wager for round 1"):
        link.tell("claim", 1, award="mega")


def test_a_withdrawn_claim_and_a_refund_put_everything_back(link):
    link.wager(1)
    link.tell("claim", 1, award="mega")
    link.tell("withdrawal", 1, award="mega")
    link.tell("refund", 1, amount=500)
    assert [link.balance(each) for each in ("meter:mega", "reserve:mega", "house", "players:stakes")] == [
        1000,
        0,
        0,
        0,
    ]


def test_the_house_funds_a_refund_whose_share_has_been_won(link):
    link.wager(1, 2)
    link.tell("claim", 2, award="mega")
    link.tell("refund", 1, amount=500)
    assert (link.mega, link.balance("players:stakes")) == (1000, -500)


def test_the_house_restores_a_pool_that_was_paid_in_error(link):
    link.wager(1)
    kept = link.balance("house")
    for kind in ("claim", "payment", "withdrawal"):
        link.tell(kind, 1, award="mega")
    assert (link.mega, link.balance("claimed"), round(kept - link.balance("house"))) == (1050, 0, 1050)
