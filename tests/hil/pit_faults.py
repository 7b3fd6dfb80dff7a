"""Directed faults for the soak's pit. Each is the shortest story in which one guard of the money matters.

Run as a program with a story's name, it exits with what the pit's judge found.
"""

import re
import sys

from controller.game import events
from controller.game.play.holds import Hold
from controller.jackpot.schema import LEDGER
from controller.table.service import configure_logs
from hil.invariants import Violation
from hil.soak.pit.session import open_pit
from hil.soak.session import Tally
from hil.staff import DEALER, SECOND_SUPERVISOR, SUPERVISOR
from tests.books.support import flip

BOARD = ["Qs", "Js", "Ts", "2h", "2d"]
ROYAL, FULL_HOUSE, NOTHING = ["As", "Ks"], ["Qh", "Qd"], ["7c", "4d"]
A, B = 0, 1


def lock(pit, table, hole):
    dealer, _ = pit.tables[table]
    dealer.start_round([1], {"board": BOARD, 1: hole})
    return dealer


def deal(pit, table, hole):
    dealer = lock(pit, table, hole)
    pit.until(lambda: dealer.has_sent_all)


def wait(pit):
    """Long enough for every table that is on to call the server."""
    pit.loop.run_for(3)


def a_fixed_award(pit):
    deal(pit, A, FULL_HOUSE)


def a_meter_flipped_upwards(pit):
    pit.server.machine.switch_off(cleanly=True)
    with LEDGER.reading(data := pit.server.machine.data) as sql:
        (head,) = sql.execute("SELECT body FROM head").fetchone()
    before = re.search(rb'.{60}"meter:mega":5', head.encode())[0]
    flip(data / LEDGER.filename, before + b"0", before + b"1")
    pit.server.is_suspect = True
    pit.technician.switch_on(pit.server)
    wait(pit)
    deal(pit, A, ROYAL)
    pit.technician.check(pit.server)
    pit.technician.switch_on(pit.server)


def a_card_flipped_in_a_checkpoint(pit):
    dealer, disk = lock(pit, A, NOTHING), pit.tables[A][1]
    pit.until(lambda: dealer.machine.view.phase == "preflop" and not dealer.machine.view.cards_owed)
    dealer.machine.switch_off(cleanly=True)
    flip(dealer.machine.data / "journal.db", b'[1,0,"7c"]', b'[1,0,"7s"]')
    disk.is_suspect = True
    pit.technician.switch_on(disk)
    pit.until(lambda: dealer.has_sent_all or dealer.machine.view.prompt.hold == Hold.JOURNAL)


def a_restore_while_the_winners_table_is_off(pit):
    deal(pit, A, NOTHING)
    pit.technician.back_up(pit.server)
    del pit.server.backups[0]
    deal(pit, A, ROYAL)
    pit.tables[A][0].machine.switch_off()
    pit.technician.restore(pit.server)
    pit.technician.switch_on(pit.server)
    wait(pit)
    deal(pit, B, ROYAL)


def a_table_and_its_clone_both_deal(pit):
    deal(pit, A, NOTHING)
    original, disk = pit.tables[A]
    disk.images.append(pit.technician.take_image(disk))
    pit.clone(disk, original.machine)
    pit.tables[-1][0].machine.switch_on()
    wait(pit)
    for table in (A, -1):
        pit.tables[table][0].machine.cable.is_cut = True
        lock(pit, table, NOTHING)


def an_old_image_of_the_server(pit):
    deal(pit, A, NOTHING)
    pit.tables[A][0].machine.cable.is_cut = True
    lock(pit, A, NOTHING)
    pit.technician.copy_back(pit.server, pit.server.images[0])


def two_hits_under_one_round_number(pit):
    dealer, disk = pit.tables[A]
    deal(pit, A, ROYAL)
    pit.technician.copy_back(disk, disk.images[0])
    dealer.machine.switch_on()
    pit.until(pit.is_at_rest)
    deal(pit, A, ROYAL)


def a_price_that_comes_after_the_signature(pit):
    dealer = lock(pit, A, ROYAL)
    dealer.machine.cable.is_cut = True
    deal(pit, B, NOTHING)
    pit.until(lambda: dealer.machine.view.phase == "showdown" and dealer.machine.view.prompt.hold != Hold.AWARD)
    dealer.machine.cable.is_cut = False
    wait(pit)


def an_award_of_envy_alone(pit):
    pit.tables[A][0].start_round([1, 2], {"board": BOARD, 1: ROYAL, 2: NOTHING})


def amend(pit, table, number, correction):
    machine = pit.tables[table][0].machine
    machine.command(events.Amend(round=number, reason="Video"), DEALER, SECOND_SUPERVISOR)
    machine.command(correction, DEALER, SUPERVISOR)
    pit.until(pit.is_at_rest)


def an_earlier_hit_is_voided(pit):
    for table, hole in ((A, NOTHING), (A, ROYAL), (B, ROYAL)):
        deal(pit, table, hole)
    amend(pit, A, 2, events.Void(reason="Misdeal"))


def a_round_is_amended_twice(pit):
    deal(pit, A, NOTHING)
    for hole in ("Qh Qd", "2c 2s"):
        amend(pit, A, 1, events.KeyCards(seats={1: hole}))


def finding_of(story):
    """What the judge finds wrong once the story is over and every fault is mended, if anything."""
    rules = "one-meter" if story is an_award_of_envy_alone else "standard"
    with open_pit(1, Tally(), rules) as pit:
        pit.network.is_calm = pit.floor.is_closing = True
        try:
            pit.until(lambda: all(dealer.machine.view.dealer for dealer, _ in pit.tables))
            wait(pit)
            story(pit)
            pit.close_the_books()
        except Violation as violation:
            return str(violation)
    return None


if __name__ == "__main__":
    configure_logs("critical")
    sys.exit(finding_of(globals()[sys.argv[1]]))
