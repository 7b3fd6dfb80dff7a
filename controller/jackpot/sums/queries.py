"""The SQL that the sums of postings have in common."""

from controller.storage.database import Sql

SUMMED = "id <= (SELECT posting FROM movements_through)"
NOT_YET_SUMMED = "id > (SELECT posting FROM movements_through)"


def have_the_same_rows(sql: Sql, one: str, other: str) -> bool:
    differences = (f"{one} EXCEPT {other}", f"{other} EXCEPT {one}")
    return not any(sql.execute(f"{difference} LIMIT 1").fetchone() for difference in differences)
