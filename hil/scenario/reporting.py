"""A run, for the terminal, for CI and for a browser."""

import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from hil.scenario.runner import Run, ScenarioResult

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_STEPS_SHOWN = 15


def summary(run: Run) -> str:
    counts = f"{run.count('passed')} passed, {run.count('failed')} failed, {run.count('skipped')} skipped"
    broken = f". The rig broke on {run.count('broken')}, which say nothing of the table" if run.count("broken") else ""
    return f"On the {run.rig} rig: {counts}{broken}."


def headline(result: ScenarioResult) -> str:
    word = {"passed": "ok", "failed": "FAILED", "broken": "RIG BROKE", "skipped": "skipped"}[result.verdict]
    said = result.reason if result.verdict == "skipped" else f"{result.seconds:.1f} s"
    return f"{word:<10}{result.scenario.name}  ({said})"


def account(result: ScenarioResult) -> Iterator[str]:
    step = result.step
    yield f"{result.scenario.path}:{step.line}: {step.text}" if step else f"{result.scenario.path}, outside its steps"
    if result.verdict == "broken":
        yield f"  The rig broke: {result.reason}"
    else:
        yield from (f"  Expected: {result.expected}", f"  Seen:     {result.seen}")
    for seconds, text, shown in result.timeline[-_STEPS_SHOWN:]:
        yield f"  {seconds:6.2f}  {text:<40.60}  {shown:.150}"
    if result.log and not step:
        yield from (f"  {line}" for line in result.log.splitlines()[-_STEPS_SHOWN:])


def as_junit(run: Run) -> bytes:
    """A run as JUnit XML. A failed table is a `failure`, and a broken rig an `error`."""
    counts = {"failures": run.count("failed"), "errors": run.count("broken"), "skipped": run.count("skipped")}
    totals = {name: str(count) for name, count in (counts | {"tests": len(run.results)}).items()}
    suite = SubElement(root := Element("testsuites"), "testsuite", totals, name=f"uth hil, {run.rig} rig")
    properties = SubElement(suite, "properties")
    for name, value in (run.particulars | run.versions).items():
        SubElement(properties, "property", name=name, value=value)
    for result in run.results:
        case = SubElement(suite, "testcase", classname=run.rig, name=result.scenario.name, time=f"{result.seconds:.2f}")
        if result.verdict == "skipped":
            SubElement(case, "skipped", message=result.reason)
        elif result.verdict != "passed":
            kind = "failure" if result.verdict == "failed" else "error"
            SubElement(case, kind, message=result.reason).text = "\n".join(account(result))
            SubElement(case, "system-err").text = result.log
    indent(root)
    return _NOT_IN_XML.sub("?", tostring(root, "unicode")).encode()


def as_html(run: Run) -> bytes:
    order = ("failed", "broken", "skipped", "passed")
    results = sorted(run.results, key=lambda result: order.index(result.verdict))
    page = _TEMPLATES.get_template("report.html")
    return page.render(run=run, results=results, summary=summary(run), at=datetime.now().astimezone()).encode()
