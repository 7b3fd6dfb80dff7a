"""Rounds as a table files them, for the benchmarks of a server."""

from contextlib import closing

from controller.pit.archive import ARCHIVE, unpack
from controller.protocol.round_report import RoundReport
from hil.crew import Crew, Robot
from hil.rigs.rig import TableSpec
from hil.rigs.virtual import VirtualRig


def dealt_reports(rounds: int) -> list[RoundReport]:
    """The robot deals them, at a table of six seats."""
    with closing(VirtualRig()) as rig:
        rig.set_up(TableSpec())
        robot = Robot(Crew(rig, 1), 1, rig.pass_time)
        for _ in range(rounds):
            robot.play_round()
        rig.tell_the_pit()
        with rig.settings.site.reading(ARCHIVE) as sql:
            return [unpack(body) for (body,) in sql.execute("SELECT body FROM dossiers ORDER BY id")]
