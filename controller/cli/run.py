"""`uth run`"""

import asyncio
from collections.abc import Callable

import structlog

from controller.cli.options import Config
from controller.ops.running_copy import copying
from controller.table.daemon import open_daemon
from controller.table.service import configure_logs, notify
from controller.table.settings import Settings, load_settings
from controller.web.server import serving, stop_signal, table_fronts

log = structlog.get_logger()


def run(config: Config) -> None:
    """Run a table."""
    settings = load_settings(config)
    configure_logs(settings.file.log.level)
    with copying(config, settings) as start_copying:
        asyncio.run(_run(settings, start_copying))


async def _run(settings: Settings, start_copying: Callable[[], None]) -> None:
    stop = stop_signal()
    with open_daemon(settings) as daemon:
        async with serving(daemon, table_fronts(daemon)) as addresses:
            console = None if settings.file.link else f"{addresses[-1]}/pit"
            log.info("table_started", table=settings.file.table.id, address=addresses[0], console=console)
            start_copying()
            notify("READY=1")
            await stop.wait()
            notify("STOPPING=1")
    log.info("table_stopped")
