"""`uth wiring`"""

from controller.cli.options import Config
from controller.ops.wiring_sheet import wiring_sheet
from controller.table.settings import load_table_file


def wiring(config: Config) -> None:
    """Print a wiring sheet from the table file."""
    print(*wiring_sheet(load_table_file(config)), sep="\n")
