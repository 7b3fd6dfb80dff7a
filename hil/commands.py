"""`uth hil`. Each command loads what it needs, so that the others start quickly."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from controller.cli.commission import Only, Patience
from controller.cli.ledgers import AnyConfig, AnyData, AnyTable, Where
from controller.cli.options import Config
from controller.cli.printing import progress
from controller.problem import Problem
from controller.table.service import configure_logs

if TYPE_CHECKING:
    from hil.acceptance.house import HouseTable
    from hil.rigs.rig import Rig
    from hil.scenario.file import Scenario
    from hil.scenario.runner import Run

app = typer.Typer(no_args_is_help=True, help="Test a table from outside, through its wires.", rich_markup_mode=None)

FAILED, BROKEN = 1, 3

RigName = Annotated[
    str, typer.Option("--rig", metavar="NAME_OR_FILE", help="virtual, sim, kernel, arm, or a bench's rig file.")
]
TableConfig = Annotated[
    Path | None, typer.Option("--config", metavar="TABLE_FILE", help="Generate the scenarios from this table's file.")
]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="TAG", help="Only those with any tag given.")]
Without = Annotated[list[str] | None, typer.Option("--without", metavar="TAG", help="None with this tag.")]
Seed = Annotated[int, typer.Option(metavar="S", help="The same seed gives the same cards and faults.")]


def _maker_of(name: str) -> Callable[[], "Rig"]:
    if name == "sim":
        from hil.rigs.sim import SimRig

        return SimRig
    if name == "virtual":
        from hil.rigs.virtual import VirtualRig

        configure_logs("critical")
        return VirtualRig
    if name in ("kernel", "arm"):
        from hil.rigs.kernel import SYSTEMS, KernelRig

        return lambda: KernelRig(SYSTEMS[name])
    from hil.rigs.bench import BenchRig
    from hil.rigs.bench_file import load_bench

    if not Path(name).suffix:
        raise Problem("--rig: name virtual, sim, kernel or arm, or give a rig file such as config/rigs/bench.toml.")
    plan = load_bench(Path(name))
    return lambda: BenchRig(plan)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}. Check the path.") from None


def _write(path: Path, report: bytes) -> None:
    with _writing(path):
        path.write_bytes(report)


def _require_writable(report: Path, config: Path | None) -> None:
    with _writing(report):
        if config and report.exists() and report.samefile(config):
            raise Problem(f"{report} is the table's file. Name another for the report.")
        report.touch()


def _one_line(text: str) -> str:
    if len(text) > 80 or not text.isprintable():
        raise typer.BadParameter("give up to 80 printable characters.")
    return text.strip()


@app.command()
def run(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCENARIO", help="Files, folders, or starts of shipped names. Default: all shipped."),
    ] = None,
    rig: RigName = "sim",
    config: TableConfig = None,
    tags: Tags = None,
    without: Without = None,
    repeat: Annotated[int, typer.Option(min=1, max=100, metavar="N", help="Run each N times.")] = 1,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report for CI.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report for a browser.")] = None,
    operator: Annotated[str, typer.Option(metavar="NAME", callback=_one_line, help="Goes on the reports.")] = "",
    serial: Annotated[str, typer.Option(metavar="TEXT", callback=_one_line, help="The unit's, for the reports.")] = "",
) -> None:
    """Run scenarios. Exits with 1 if the table failed one, and otherwise with 3 if the rig broke or could run none."""
    from hil.acceptance.house import HouseTable
    from hil.acceptance.report import AcceptanceReport
    from hil.scenario import file, reporting
    from hil.scenario.selection import chosen, named, repeated

    try:
        table = HouseTable.load(config) if config else None
        known = _generated(table) if table else list(file.find(names or []))
        scenarios = chosen(named(known, names or []) if table else known, tags or [], without or [])
        make_rig = _maker_of(rig)
        if table:
            _require_a_stand_in(make_rig, table)
        for path in filter(None, (junit, html)):
            _require_writable(path, config)
    except Problem as problem:
        print(problem, file=sys.stderr)
        raise typer.Exit(BROKEN) from None
    # A bar would draw over what a bench asks of its technician.
    done = _run_aloud(make_rig, repeated(scenarios, repeat), has_a_bar=not Path(rig).suffix)
    done.particulars = {name: text for name, text in (("operator", operator), ("unit serial", serial)) if text}
    report = AcceptanceReport(table, done, left_out=len(known) - len(scenarios)) if table else None
    if report:
        done.particulars |= report.fingerprints
        print(report.verdict)
    if junit:
        _write(junit, reporting.as_junit(done))
    if html:
        _write(html, report.as_html() if report else reporting.as_html(done))
    if done.count("failed"):
        raise typer.Exit(FAILED)
    if done.count("broken") or not done.count("passed"):
        raise typer.Exit(BROKEN)


def _generated(table: "HouseTable") -> list["Scenario"]:
    from hil.acceptance.plan import scenarios_for

    return scenarios_for(table)


def _require_a_stand_in(make_rig: Callable[[], "Rig"], table: "HouseTable") -> None:
    with closing(make_rig()) as rig:
        if reason := rig.why_not_stand_in_for(table.settings) or rig.why_not(table.spec):
            print(f"The {rig.name} rig cannot stand in for {table.path}. {reason}")
            raise typer.Exit(BROKEN)


def _run_aloud(make_rig: Callable[[], "Rig"], scenarios: list["Scenario"], has_a_bar: bool) -> "Run":
    from hil.scenario import reporting, runner

    with progress("Scenarios", len(scenarios), shown=has_a_bar) as advance:

        def tell(result: runner.ScenarioResult) -> None:
            print(reporting.headline(result), flush=True)
            advance(1)

        done = runner.run(make_rig, scenarios, tell)
    for result in done.results:
        if result.verdict in ("failed", "broken"):
            print("", *reporting.account(result), sep="\n")
    print("", ", ".join(f"{name} {version:.24}" for name, version in done.versions.items()), sep="\n")
    print(reporting.summary(done))
    return done


@app.command("list")
def list_(config: TableConfig = None, tags: Tags = None, without: Without = None) -> None:
    """List the shipped scenarios, or those for a table's file, with their tags."""
    from hil.acceptance.house import HouseTable
    from hil.scenario import file
    from hil.scenario.selection import chosen

    known = _generated(HouseTable.load(config)) if config else list(file.find([]))
    for each in chosen(known, tags or [], without or []):
        print(f"{each.name:<35} {each.title}  [{' '.join(sorted(each.tags))}]")


@app.command()
def copy(
    config: Config,
    data: Annotated[Path, typer.Option(metavar="DIR", help="An empty folder on the bench's table.")],
) -> None:
    """Print a table's file as a bench runs it: in test mode, with other data, and with no link or sign."""
    import tomli_w

    from hil.acceptance.house import HouseTable

    print(tomli_w.dumps(HouseTable.load(config).bench_copy(data)), end="")


@app.command()
def commission(config: Config, only: Only = None, patience: Patience = 60) -> None:
    """Rehearse `uth commission` on simulated devices. You answer the questions, and nothing is recorded."""
    from hil.acceptance.house import HouseTable
    from hil.rehearsal import rehearse

    outcome = rehearse(HouseTable.load(config), only or [], patience)
    print(f"{outcome.upper()}. This was a rehearsal, so nothing was recorded.")
    raise typer.Exit(outcome not in ("pass", "partial"))


@app.command()
def wiring(file: Annotated[Path, typer.Argument(help="A bench's rig file.")]) -> None:
    """Print the sheet to wire a bench from."""
    from hil.rigs.bench_file import load_bench, wiring_sheet

    print(*wiring_sheet(load_bench(file)), sep="\n")


@app.command()
def crash(
    rig: RigName = "sim",
    count: Annotated[int, typer.Option(min=1, metavar="N")] = 20,
    power: Annotated[bool, typer.Option("--power", help="Cut the power, instead of kill -9.")] = False,
    seed: Seed = 1,
) -> None:
    """Crash a table again and again while it deals, and check that nothing that was shown is lost."""
    from hil import crashes
    from hil.crew import Mismatch
    from hil.invariants import Violation
    from hil.rigs.live import LiveRig
    from hil.rigs.rig import BrokenRig, Need

    how = Need.POWER_CUT if power else Need.KILL
    phases: list[str] = []
    try:
        with closing(chosen := _maker_of(rig)()), progress("Crashes", count) as advance:
            if not isinstance(chosen, LiveRig):
                raise BrokenRig(f"The {chosen.name} rig has no process to crash. `uth hil soak` crashes that one.")
            if how in chosen.cannot:
                raise BrokenRig(f"The {chosen.name} rig cannot {how}.")
            for phase in crashes.crash_repeatedly(chosen, how, count, seed):
                phases.append(phase)
                advance(1)
    except BrokenRig as error:
        print(f"The rig broke: {error}")
        raise typer.Exit(BROKEN) from None
    except (Violation, Mismatch, TimeoutError) as error:
        raise Problem(f"Crash {len(phases) + 1}: {error}") from None
    print(f"Nothing was lost in {count} {'power cuts' if power else 'kills'}: {crashes.tally(phases)}.")


@app.command()
def soak(
    seed: Seed = 1,
    rounds: Annotated[int, typer.Option(min=1, max=10**8, metavar="N")] = 1000,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, metavar="N", help="Default: one for each core.")] = None,
    pit: Annotated[bool, typer.Option("--pit", help="Linked tables, with restores, clones and damaged files.")] = False,
) -> None:
    """Deal under random faults and crashes, on virtual time, and judge all that is shown."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    from hil.soak import session
    from hil.soak.pit import session as pit_session

    chosen = pit_session if pit else session
    sizes = [min(session.ROUNDS_A_SEED, rounds - done) for done in range(0, rounds, session.ROUNDS_A_SEED)]
    os.environ["PYTHONHASHSEED"] = "0"  # Sets are stored in their order, and a replay needs the same bytes.
    whole = session.Tally()
    workers = ProcessPoolExecutor(jobs, get_context("spawn"), session.prepare_worker)
    try:
        tallies = workers.map(chosen.soak, range(seed, seed + len(sizes)), sizes)
        with progress("Rounds", rounds) as advance:
            for size, tally in zip(sizes, tallies, strict=True):
                if tally.failure:
                    raise Problem(tally.failure)
                whole.add(tally)
                advance(size)
    finally:
        workers.shutdown(cancel_futures=True)
    for title, counts in {"Rounds": whole.rounds, "Faults": whole.faults, chosen.EXCUSES: whole.undetectable}.items():
        print(title, *([f"{count:>9,}  {what}" for what, count in sorted(counts.items())] or ["     none"]), sep="\n")
    print(f"In {rounds:,} rounds {chosen.VERDICT}")


@app.command()
def replay(
    number: Annotated[int, typer.Option("--round", min=1, metavar="N")],
    data: AnyData = None,
    config: AnyConfig = None,
    table: AnyTable = None,
) -> None:
    """Print a scenario that replays a closed round, from its table's journal or from a jackpot server."""
    from hil.scenario.replay import scenario_of

    print(*scenario_of(Where(data, config).site, table, number), sep="\n")
