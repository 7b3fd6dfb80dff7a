"""Someone chooses a new PIN at a table. On a link the list is the server's, so the change is made there."""

from contextlib import closing

from controller.game.refusal import Refused
from controller.game.wording import Refusal
from controller.protocol import PINS
from controller.protocol.jackpot import StaffList, TurnedAway, Unreachable
from controller.protocol.pit import PinChange
from controller.staff.lockouts import KeyedAt
from controller.table.daemon import Daemon


def choose_pin(daemon: Daemon, staff_id: str, pin: str, new_pin: str) -> None:
    """Changes a person's own PIN. It blocks, so call it from a thread."""
    settings = daemon.settings
    roster = daemon.roster
    if not settings.file.link:
        roster.choose_pin(staff_id, pin, new_pin, KeyedAt.MACHINE)
        return
    from controller.table.link.remote import Instances

    # A wrong PIN is counted here, so that guesses at one table lock nobody out of the server.
    roster.check_pin(staff_id, pin, KeyedAt.MACHINE)
    change = PinChange(table=settings.file.table.id, id=staff_id, pin=pin, new_pin=new_pin)
    try:
        with closing(Instances(settings.file.link, settings.folder)) as server:
            roster.cache(server.post(PINS, change, StaffList))
    except TurnedAway:
        raise
    except Unreachable:
        raise Refused(Refusal.PIN_NEEDS_THE_LINK()) from None
