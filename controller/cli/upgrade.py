"""`uth prepare-upgrade`"""

from controller.cli.options import Config
from controller.house.fingerprints import release_version
from controller.ops.backup import back_up_whole, scratch_copy
from controller.ops.settings_files import settings_in
from controller.problem import Problem
from controller.staff.schema import STAFF
from controller.table.service import configure_logs
from controller.table.settings import Settings
from controller.upkeep.stores import stores_at


def prepare_upgrade(config: Config) -> None:
    """Back up, start this release on a copy, and wait for the round to end. The installer runs it."""
    from controller.ops.running_table import wait_for_the_round_to_end
    from controller.web.trial import try_out

    settings = settings_in(config)
    if not set(stores_at(settings.site)) - {STAFF}:
        print(f"{config} has no data yet.")
        return
    configure_logs("critical")
    print(f"Backed up to {(backup := back_up_whole(config, settings, None, keep=None))}.", flush=True)
    try:
        with scratch_copy(backup, settings.site) as copy:
            try_out(settings, copy)
    except Problem as problem:
        raise Problem(f"Release {release_version()} does not start on a copy of the data: {problem}") from None
    print(f"Release {release_version()} starts on a copy of the data.", flush=True)
    if isinstance(settings, Settings):
        print("Waiting for the round to end.", flush=True)
        wait_for_the_round_to_end(settings)
        print("No round is in play.")
