"""Rounds as a table files them, for the benchmarks of a server."""

from contextlib import closing

from controller.pit.archive import unpack
from controller.pit.schema import ARCHIVE
from controller.protocol.dossier import Dossier
from hil.crew import Crew, Robot
from hil.rigs.rig import TableSpec
from hil.rigs.virtual import VirtualRig


def dealt_dossiers(rounds: int) -> list[Dossier]:
    """The robot deals them, at a table of six seats."""
    with closing(VirtualRig()) as rig:
        rig.set_up(TableSpec())
        robot = Robot(Crew(rig, 1), 1, rig.pass_time)
        for _ in range(rounds):
            robot.play_round()
        rig.tell_the_pit()
        with rig.settings.site.reading(ARCHIVE) as sql:
            return [unpack(body) for (body,) in sql.execute("SELECT body FROM dossiers ORDER BY id")]
