"""Rounds as a table files them, for the benchmarks of a server."""

from contextlib import closing

from controller.game.results.jackpot_changes import JackpotChange
from controller.jackpot.schema import LEDGER
from controller.pit.archive import unpack
from controller.pit.schema import ARCHIVE
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import Message
from hil.crew import Crew, Robot
from hil.rigs.rig import TableSpec
from hil.rigs.virtual import VirtualRig


def dealt_rounds(rounds: int) -> list[tuple[Dossier, list[JackpotChange]]]:
    """Rounds that the robot has dealt at a table of six seats, each with what the table told the ledger."""
    with closing(VirtualRig()) as rig:
        rig.set_up(TableSpec())
        robot = Robot(Crew(rig, 1), 1, rig.pass_time)
        for _ in range(rounds):
            robot.play_round()
        rig.tell_the_pit()
        with rig.settings.site.reading(LEDGER) as sql:
            bodies = sql.execute("SELECT body FROM postings WHERE epoch IS NOT NULL ORDER BY id").fetchall()
            changes = [Message.model_validate_json(body).change for (body,) in bodies]
        with rig.settings.site.reading(ARCHIVE) as sql:
            dossiers = [unpack(body) for (body,) in sql.execute("SELECT body FROM dossiers ORDER BY id")]
    return [(each, [change for change in changes if change.round == each.record.number]) for each in dossiers]
