"""Between two scenarios on one table."""

from contextlib import suppress

from controller.game import events
from controller.game.play.holds import Hold
from controller.game.refusal import Refused
from controller.game.rules import Limits
from drivers.code_reader import Codes
from drivers.sim.shuffler import SimulatedShuffler
from hil.crew import Crew
from hil.staff import DEALER


def tidy(crew: Crew, limits: Limits) -> None:
    """Leaves an open table with those limits, an empty felt, nothing out of service and nothing to attend to."""
    rig = crew.rig
    for part in list(rig.broken):
        rig.set_working(part, True)
    if isinstance(reader := getattr(rig, "reader", None), SimulatedShuffler):
        reader.noise = lambda data: data
        reader.status = "READY"
    rig.wait(lambda view: view.prompt.hold != Hold.JOURNAL)
    rig.wait_for_start()
    rig.send_from_reader(b"\r\n")  # Ends any half record. Between rounds, that is no gap.
    crew.open()
    crew.abandon_round("The scenario ended")
    for seat in crew.view.lamps.jackpot:
        crew.approve(events.SetSpot.model_validate({"seat": seat, "wager": "jackpot", "chip": False}))
    crew.clear()
    if crew.view.limits != limits:
        crew.approve(events.SetLimits(limits=limits))
    _put_back_in_service(crew)
    crew.do(events.ChangeDeck())
    while any(notice.kind == "alert" for notice in crew.view.notices):
        crew.approve(events.ClearAlerts())
    crew.do(events.CloseTable())
    crew.do(events.TakeTable(), by=DEALER)
    crew.do(events.OpenTable())
    crew.opening_meters = rig.settled_meters()
    crew.first_round = crew.view.felt.number
    rig.shown.clear()
    if isinstance(settings := rig.file.reader, Codes):
        rig.pass_time(settings.seconds_to_forget)  # Or a card that ended the last scenario could not begin this one.


def _put_back_in_service(crew: Crew) -> None:
    for seat in crew.view.felt.seats:
        if any(spot.sensor in ("out_of_service", "keyed") for spot in seat.spots.values()):
            crew.do(events.SetService(seat=seat.seat, in_service=True))
    with suppress(Refused):
        crew.do(events.RestoreReader())
    crew.rig.wait_for_start()  # The fault of a reader that was out of service shows only now.
