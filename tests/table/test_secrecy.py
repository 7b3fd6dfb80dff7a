"""Pairs of rounds that differ only in their cards must look the same from outside until showdown."""

import json
import re
from contextlib import closing
from datetime import UTC, datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest
import structlog

from controller.game import events
from controller.game.cards import DECK
from controller.game.refusal import NeedsApproval, Refused
from controller.game.view import door
from controller.house.rule_file import as_written, load_rules
from controller.pit.event_feed import events_after
from controller.table import recorder
from controller.web.server import table_fronts
from drivers.sim.shuffler import SimulatedShuffler
from hil.crew.crew import side_wagers
from hil.staff import DEALER, SUPERVISOR, TECHNICIAN
from tests.pit.support import Console, console_headers
from tests.support import eventually, rule_file, slow, uth, virtual_table

ROYAL = ["As", "7c", "9c", "Ks", "2d", "9d", "Qs", "Js", "Ts", "2h", "3d", "8h", "5c", "4c", "6d", "Ah", "Ac", "Ad"]
ORDERS = [{}, {"board": "by_street", "burn_before": ["flop", "turn"]}, {"board": "first", "hands": "packets"}]
PROBES = [
    events.KeyCards(dealer="9c 9d"),
    events.CountStub(),
    events.VerifyAward(),
    events.SettleByEye(),
    events.RuleDoubleRead(),
    events.Amend(round=1, reason="Peek"),
]


def another_deck(seed):
    """Misreads too: a worn card that never reads would otherwise give itself away."""
    random = Random(seed)
    return [None if random.random() < 0.15 else card for card in random.sample(DECK, len(ROYAL))]


def lose_track(table):
    shoe = getattr(table.rig, "reader", None)
    shoe.reboot() if isinstance(shoe, SimulatedShuffler) else table.rig.send_from_reader(b"\xff\r\n")
    table.rig.wait(lambda view: view.prompt.hold)


def play_to_the_river(table, cards, look):
    """An eventful round. `look` is called after each thing that happens."""
    deck = iter(cards)

    def draw(count):
        for _ in range(count):
            table.read([next(deck)])
            look()

    def deal():
        draw(table.view.cards_owed)

    def draw_one_too_many():
        table.read([next(deck)])
        table.rig.wait(lambda view: view.prompt.hold)

    script = [
        lambda: table.start(1, 2, also=[*side_wagers(table.view), "jackpot"]),
        lambda: draw(2),
        lambda: lose_track(table),
        lambda: table.do(events.ConfirmCount(count=2)),
        deal,
        lambda: table.fold(1),
        lambda: table.do(events.KeyStakes(seat=2, ante=500, trips=100)),
        lambda: table.do(events.ReportExposed()),
        lambda: table.approve(events.PlayOn()),
        table.next,
        deal,
        lambda: table.play(2),
        table.next,
        deal,
        draw_one_too_many,
        lambda: table.approve(events.DiscardExtra()),
    ]
    for happening in script:
        happening()
        look()
    assert table.view.phase == "river"


def answers_to_probes(table):
    for probe in PROBES:
        with pytest.raises(Refused) as refusal:
            table.approve(probe)
        yield str(refusal.value)


def without_times_and_ids(text):
    return re.sub(
        r'\d{4}-\d\d-\d\dT[\d:.]+Z?|"(origin|epoch|ledger|round_id|id|previous|after|hash)":"[\w-]{16,}"|127\.0\.0\.1:\d+',
        "",
        text,
    )


def seen_from_outside(data, order, cards, rules="standard"):
    table = virtual_table(data, deal=order, table={"rules": rules})
    with closing(table.rig), structlog.testing.capture_logs() as logs:
        answers, messages = [], []
        exchange = table.rig.jackpot.exchange
        table.rig.jackpot.exchange = lambda batch: messages.append(batch) or exchange(batch)
        update, send = [], table.rig.pit.send
        table.rig.pit_uplink._link = SimpleNamespace(send=lambda each: update.append(each) or send(each))

        def look():
            answers.extend(answers_to_probes(table))
            table.rig.tell_the_pit()

        play_to_the_river(table, cards, look)
        return {
            "screens": [screen.model_dump_json() for screen in table.rig.shown],
            "logs": [str(line) for line in logs],
            "refusals": answers,
            "jackpot messages": [without_times_and_ids(message.model_dump_json()) for message in messages],
            "news for the pit": [without_times_and_ids(each.model_dump_json()) for each in update],
            "feed": [each["data"] for each in events_after(Console(table).hear(), None, None)[0]],
            "history": table.history,
        }


def leaks(one, other):
    return [channel for channel in one if one[channel] != other[channel]]


@pytest.mark.parametrize("order", [ORDERS[0], *map(slow, ORDERS[1:])])
def test_no_screen_log_refusal_or_message_depends_on_the_cards(tmp_path, order):
    royal = seen_from_outside(tmp_path / "royal", order, ROYAL)
    assert all(royal[channel] for channel in royal if channel != "history")
    for seed in range(4):
        assert leaks(royal, seen_from_outside(tmp_path / str(seed), order, another_deck(seed))) == []


@pytest.mark.slow
def test_nor_on_a_felt_whose_wagers_are_decided_by_the_first_cards(tmp_path):
    rules = rule_file(tmp_path, "one-meter", side=as_written(load_rules("side-bets"))["side"])
    aces = ["As", "7c", "9c", "Ad", *ROYAL[4:-1]]
    royal, *others = (
        seen_from_outside(tmp_path / str(n), {}, deck, rules) for n, deck in enumerate([ROYAL, aces, another_deck(0)])
    )
    assert '"bad_beat"' in royal["screens"][-1]
    assert [leaks(royal, other) for other in others] == [[], []]


@pytest.mark.parametrize("order", [ORDERS[0], *map(slow, ORDERS[1:])])
def test_nor_on_the_extra_cards(tmp_path, order):
    royal, other = (
        seen_from_outside(tmp_path / str(n), order, deck, "six-card") for n, deck in enumerate([ROYAL, another_deck(0)])
    )
    assert len(json.loads(royal["screens"][-1])["view"]["felt"]["extra"]["cards"]) == 4
    assert leaks(royal, other) == []


def plant_a_lamp_for_a_dealers_pair(monkeypatch):
    face_down = door._face_down

    def leaky(round_):
        masked, showing = face_down(round_)
        ranks = [card.rank for card in round_.deal.cards_of("dealer") if card]
        masked.jackpot_seats = masked.jackpot_seats | ({6} if len(ranks) > len(set(ranks)) else set())
        return masked, showing

    monkeypatch.setattr(door, "_face_down", leaky)


def plant_a_hash_in_the_log(monkeypatch):
    write = recorder.EventRecorder.write

    def leaky(self, event, *people):
        recorder.log.debug("event", digest=hash(event.model_dump_json()) if event.type == "card_read" else 0)
        write(self, event, *people)

    monkeypatch.setattr(recorder.EventRecorder, "write", leaky)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plant", "channel"), [(plant_a_lamp_for_a_dealers_pair, "screens"), (plant_a_hash_in_the_log, "logs")]
)
def test_a_planted_leak_is_caught(tmp_path, monkeypatch, plant, channel):
    plant(monkeypatch)
    assert leaks(
        seen_from_outside(tmp_path / "a", {}, ROYAL), seen_from_outside(tmp_path / "b", {}, another_deck(0))
    ) == [channel]


GET_ROUTES = [
    "/",
    "/placard",
    "/meter",
    "/words",
    "/api/screen",
    "/api/session",
    "/api/counters",
    "/api/rounds/1",
    "/api/rounds/2",
    "/health",
    "/metrics",
    "/pit",
]


PIT_ROUTES = ["session", "now", "fleet", "dealers", "rounds", "round?id=1", "round?id=2", "slip?id=4", "order?id=1"]
PIT_ROUTES += ["staff", "pools", "rules", "records"]
# The gaming day began twelve hours ago, so that it does not change between the two tables that are compared.
DAY_BEGAN = datetime.now(UTC) - timedelta(hours=12)
PIT_ROUTES += [f"{export}?day={DAY_BEGAN:%Y-%m-%d}" for export in ("report", "csv")]
PIT_ACTIONS = ["sign_out", "acknowledge", "verify", "amend", "pay", "confirm", "write_off"]
PIT_ACTIONS += ["preview", "countersign", "withdraw", "recover", "moved", "print_slip", "count", "sign_off"]
PIT_ACTIONS += ["stakes", "reverse", "change_staff", "try_pool", "change_pool", "review_rules", "approve_rules"]
PIT_ACTIONS += ["withdraw_rules", "post_limits", "sign", "drop"]

# These go by the clock or the disk. The fleet's counts are sampled now and then; `/metrics` has them exactly.
CLOCKED_ON_THE_CONSOLE = re.compile(
    r'"(chart|checkup)":.*|Staff, keys and restores[\s\S]*|As of [^\r]*|/\d{16}'
    r'|"drops":\d+,"damaged":\d+,"cards":\d+|"(free_mb|sensor_changes)":\d+|"checked_at":[^,]*'
)
CLOCKED_AT_THE_TABLE = re.compile(r'"revision":\d+|(free_bytes|unsent_messages|check_timestamp_seconds)(\{.*\})? .*')


def seen_on_the_console(table, supervisor):
    def get(route):
        return table.rig.http.get(f"/pit/api/{route}", headers=supervisor).text

    def has_heard():
        status, view = (json.loads(get("now"))["tables"] or [{}])[0].get("status", {}), table.view
        return status.get("step") == view.step and status["occupied"] == [1, 2]

    eventually(has_heard)
    return [without_times_and_ids(CLOCKED_ON_THE_CONSOLE.sub("", get(route))) for route in PIT_ROUTES]


def seen_in_the_feed(http, reader):
    found = [(each["type"], each["data"]) for each in http.get("/feed/v1/events", headers=reader).json()]
    return found if any(data.get("hold") == "H4" for _, data in found) else None


def without_timing(shown):
    """How many frames there are depends on when the ledger's thread answers, and so does which has the new meters."""
    screen = shown.model_dump(mode="json")
    del screen["revision"], screen["view"]["meters"]
    return screen


def lines_to_the_opening(table):
    return next((n for n, line in enumerate(table.rig.process.logged, 1) if line.get("type") == "open_table"), None)


def seen_from_another_process(table, cards):
    http, routes, refusals, lamps, console = table.rig.http, [], [], [], []
    supervisor = console_headers(http)
    reader = {"Authorization": f"Bearer {uth('feed', 'key', 'Pagers', '--data', table.rig.data).stdout.strip()}"}
    table.open()
    roles = [{}, *(table.rig.authorization(person) for person in (DEALER, SUPERVISOR, TECHNICIAN))]
    started = eventually(lambda: lines_to_the_opening(table)), len(table.rig.shown)

    def look():
        table.rig.wait(lambda view: view.meters["mega"] == 5_000_100)
        lit = {*table.view.lamps.jackpot, *[0] * table.view.lamps.alert}
        eventually(lambda: table.rig.lamps.driven_high == lit)
        lamps.append(lit)
        for answer in (http.get(route, headers=role) for role in roles for route in GET_ROUTES):
            routes.append((answer.status_code, CLOCKED_AT_THE_TABLE.sub("", answer.text)))
        console.append(seen_on_the_console(table, supervisor))
        with http.stream("GET", "/meter/stream") as meter:
            routes.append(next(meter.iter_lines()))
        for probe in PROBES:
            order = {"command": probe.model_dump(mode="json")}
            refusals.extend(http.post("/api/commands", json=order, headers=role).text for role in roles)

    play_to_the_river(table, cards, look)
    eventually(lambda: table.rig.process.logged[-1]["event"] == "refused")
    frames = [without_timing(frame) for frame in list(table.rig.shown)[started[1] :]]
    return {
        "routes": routes,
        "console": console,
        "feed": eventually(lambda: seen_in_the_feed(http, reader)),
        "lamps": lamps,
        "bytes to the reader": {frame[1:] for frame in getattr(table.rig.reader, "heard", [])},
        "refusals": refusals,
        "stream": [frame for frame, before in zip(frames, [None, *frames], strict=False) if frame != before],
        "logs": [without_times_and_ids(json.dumps(line)) for line in table.rig.process.logged[started[0] :]],
        "history": [
            uth("history", "--data", table.rig.data, *flags).stdout for flags in ([], ["--json"], ["--round", 1])
        ],
        "files that others may read": [
            path.name for path in table.rig.data.glob("*.db*") if path.stat().st_mode & 0o077
        ],
    }


@pytest.mark.slow
@pytest.mark.parametrize("reader", ["beetek", "shuffler"])
def test_nothing_that_leaves_a_real_daemon_depends_on_the_cards(run_table, reader):
    pit = {"time_zone": "UTC", "day_starts_at": DAY_BEGAN.hour}
    tables = [run_table(log={"level": "debug"}, reader={"driver": reader}, pit=pit) for _ in range(2)]
    one, other = map(seen_from_another_process, tables, (ROYAL, another_deck(0)))
    assert leaks(one, other) == []
    assert any("_read" in line for line in one["logs"])
    assert one["files that others may read"] == []


def test_that_covers_every_route(table):
    daemon = SimpleNamespace(settings=table.rig.settings, boards=None, roster=None, checkup=None)
    daemon.pit, daemon.pit_uplink = table.rig.pit, table.rig.pit_uplink
    paths = table_fronts(daemon)[0].app.openapi()["paths"]
    covered = {re.sub(r"\d+$", "{number}", route) for route in GET_ROUTES}
    covered |= {f"/pit/api/{route.partition('?')[0]}" for route in PIT_ROUTES + PIT_ACTIONS}
    assert set(paths) == covered | {
        "/api/stream",
        "/meter/stream",
        "/api/commands",
        "/api/heartbeat",
        "/api/kiosk",
        "/api/pin",
        "/pit/api/pin",
        "/feed/v1/events",
        "/feed/v1/stream",
    }


def test_a_closed_round_says_nothing_of_cards_that_may_begin_the_next_deal(tmp_path):
    def filed(name, next_deal):
        table = virtual_table(tmp_path / name)
        with closing(table.rig):
            update, send = [], table.rig.pit.send
            table.rig.pit_uplink._link = SimpleNamespace(send=lambda each: update.append(each) or send(each))
            table.start(1, board="2c 3c 4d 9h Js", dealer="Kd Kc", seats={1: "Qd Qc"})
            table.go_to("showdown")
            table.deal(next_deal)
            table.next()
            table.rig.tell_the_pit()
        (filing,) = [filing for each in update for filing in each.filings if filing.dossier]
        assert (table.hold, filing.bookmark.seal) == ("H1", None)
        return without_times_and_ids(filing.model_dump_json())

    assert filed("aces", "As Ah") == filed("rags", "7d 2h")


def test_an_approver_is_shown_nothing_of_a_mucked_hand(tmp_path):
    def previews(name, mucked):
        table = virtual_table(tmp_path / name, table={"rules": rule_file(tmp_path, trips_live_after_fold=False)})
        with closing(table.rig):
            table.start(1, 2, board="2c 3c 4d 9h Js", dealer="Kd Kc", seats={1: "Qd Qc", 2: mucked})
            table.go_to("river", play=False)
            table.play(1)
            table.fold(2)
            table.go_to("showdown")
            for probe in (events.KeyCards(dealer="Ah Ad"), events.CorrectChoice(seat=2, choice="play", street="river")):
                with pytest.raises(NeedsApproval) as asked:
                    table.do(probe)
                yield asked.value.preview

    aces = list(previews("aces", "As Ah"))
    assert all(aces)
    assert aces == list(previews("rags", "7d 2h"))


@pytest.mark.parametrize("ending", ["showdown", "void"])
def test_the_feed_has_no_burn_no_mucked_card_and_nothing_of_a_void_round(tmp_path, ending):
    def fed(name, cards):
        table = virtual_table(tmp_path / name, deal={"burn_before": ["flop", "turn"]})
        with closing(table.rig):
            table.start(1, 2)
            table.deal(cards)
            table.play(1)
            table.fold(2)
            table.finish() if ending == "showdown" else table.approve(events.Void(reason="Misdeal"))
            ((kind, data),) = [
                (each["type"], each["data"]) for each in events_after(Console(table).hear(), None, None)[0]
            ]
        assert kind == "uth.round.closed.v1"
        return without_times_and_ids(json.dumps(data, separators=(",", ":")))

    shown = "Qd {} Kd Qc {} Kc {} 2c 3c 4d {} 9h Js"
    other = shown if ending == "showdown" else "5d {} 5s 6c {} 6h {} 8c 8d Td {} Th Jd"
    one = fed("aces", shown.format("As", "Ah", "Ad", "Ac"))
    assert one == fed("rags", other.format("7d", "2h", "3s", "4s"))
    assert ("Qd Qc" in one) == (ending == "showdown")
