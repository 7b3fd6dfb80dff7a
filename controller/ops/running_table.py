"""Looking at a running table from beside it, through its documented routes alone."""

import time
from pathlib import Path
from typing import Any

import httpx

from controller.game.round.phases import IN_A_ROUND
from controller.problem import Problem
from controller.storage.disk import InUse, sole_writer
from controller.table.settings import Settings

_LOOK_SECONDS = 0.1


def view_of(settings: Settings, http: httpx.Client) -> dict[str, Any]:
    web = settings.file.web
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(web.host, web.host)
    try:
        return dict(http.get(httpx.URL(scheme="http", host=host, port=web.port, path="/api/screen")).json()["view"])
    except (httpx.HTTPError, ValueError, LookupError, TypeError):
        raise Problem("The table is running but does not answer. Restart it, and read its log.") from None


def wait_for_the_round_to_end(settings: Settings) -> None:
    """Waits until the table is between rounds.

    Bets that NEXT could lock at any moment count as a round, unless the last has only just closed.
    """
    with httpx.Client(trust_env=False, timeout=30) as http:
        was_in_a_round = False
        while _is_running(settings.data):
            view = view_of(settings, http)
            has_begun = view["phase"] == "betting" and (view["prompt"]["hold"] or view["lamps"]["jackpot"])
            is_in_a_round = bool(view["phase"] in IN_A_ROUND or has_begun)
            if not is_in_a_round and (was_in_a_round or not view["prompt"]["next"]):
                return
            was_in_a_round = is_in_a_round
            time.sleep(_LOOK_SECONDS)


def _is_running(data: Path) -> bool:
    try:
        with sole_writer(data):
            return False
    except InUse:
        return True
