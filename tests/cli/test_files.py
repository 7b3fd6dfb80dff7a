import pytest
import tomli_w

from controller.house.rule_file import load_rules
from controller.house.toml_file import parse_toml
from controller.problem import Problem
from controller.table.settings import load_settings
from hil.rigs.simulated_table import simulated_table
from tests.support import ROOT, uth


def written(folder, content):
    (folder / "house.toml").write_bytes(content.encode() if isinstance(content, str) else content)
    return str(folder / "house.toml")


def test_a_house_changes_a_few_lines_of_a_shipped_file(tmp_path):
    rules = load_rules(
        written(
            tmp_path,
            '\ufeffbased_on = "three-pool"\r\ncap =\u00a0"9000"\rfold = "River_Only"\r\n[trips]\r\nstraight = "5 to 1"',
        )
    )
    assert (
        rules.name,
        rules.cap,
        rules.trips["straight"],
        rules.trips["flush"],
        rules.trips["full_house"],
    ) == ("house", 9000, 5, 3.5, 8)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("capp = 5", "capp: unknown key. Did you mean cap?"),
        ("cap = 50.00", "cap: 50.0 has no quotes"),
        ('fold = "never"', "fold: 'never' is not allowed. It must be 'any_street' or 'river_only'."),
        ('trips.flush = "lots"', "trips.flush: 'lots' is not odds. Write them as"),
        ("trips.flsh = 7", "trips.flsh: 'flsh' is not allowed. It must be 'high_card'"),
        (
            "trips.flush = 7:1",
            "not valid TOML: Expected newline or end of document after a statement (at line 2",
        ),
        ("limits.ante_min = 99999", "limits: the Ante minimum is above its maximum"),
        ("jackpot.awards.mega = 5", "jackpot.awards: mega pays its whole pool"),
        ("jackpot.stake = 9000000000", "jackpot: an award would pass"),
        ("trips = 7", "trips: 7 is a single value"),
        ("#" * 300_000, "larger than 256 KiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_in_a_rule_file_gives_file_key_cause_and_remedy(tmp_path, line, message):
    path = written(tmp_path, f'based_on = "standard"\n{line}')
    with pytest.raises(Problem) as problem:
        load_rules(path)
    assert str(problem.value).startswith(f"{path}: {message}")


def test_another_encoding_is_named_as_the_cause(tmp_path):
    with pytest.raises(Problem, match="not UTF-8"):
        load_rules(written(tmp_path, 'based_on = "standard"'.encode("utf-16")))


def gpio(**seat_1):
    return {"Sensors": {"driver": "rpi-gpio", "seats": {"1": {"ante": 5, "blind": 6, "play": 7} | seat_1}}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"table": {"mode": "live"}}, 'simulated sensors and lamps need mode = "test"'),
        ({"table": {"seats": 8}, "inputs": gpio()}, "table.seats: 8 is not allowed"),
        ({"table": {"rules": "vegas"}}, "rules: No rules are called 'vegas'"),
        ({"table": {"seats": 1}, "inputs": gpio(trips=5)}, "seat 1 Ante and seat 1 Trips are both on pin 5"),
        ({"table": {"seats": 1}, "inputs": gpio(trips=40)}, "pin 40, which this board does not have"),
        ({"table": {"seats": 2}, "inputs": gpio()}, "seat 2 Ante has no pin"),
        ({"reader": {"baud": "fast"}}, "reader.baud: 'fast' is not a whole number"),
        ({"deal": {"board": "by_street", "spread": [5, 4, 3, 2, 1]}}, "spread must start with places 1 to 3"),
        ({"pools": {"mega": {"seed": 1, "contribution": 0.1}}}, "pools.mega.contribution: 0.1 is not a rate"),
        ({"pools": {"mega": {"seed": 1, "contribution": "99%"}}}, "more than 100%"),
        ({"currency": {"code": "dollars"}}, "currency.code: 'dollars' is not a currency"),
    ],
)
def test_a_mistake_in_a_table_file_is_named(tmp_path, changes, message):
    content = simulated_table(tmp_path, tmp_path, **changes | {"table": {"seats": 1}})
    content["table"] |= changes.get("table", {})
    path = tmp_path / "table.toml"
    path.write_text(tomli_w.dumps(content))
    with pytest.raises(Problem) as problem:
        load_settings(path)
    assert str(problem.value).startswith(f"{path}: ")
    assert message in str(problem.value)


def test_a_real_table_must_name_its_rules(tmp_path):
    content = simulated_table(tmp_path, tmp_path)
    del content["table"]["rules"]
    done = uth("check", written(tmp_path, tomli_w.dumps(content)))
    assert (done.returncode, "table.rules: missing" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("file", "warning"),
    [
        ("jackpot", None),
        *((f"rules/{name}", None) for name in ("standard", "side-bets", "one-meter")),
        ("rules/three-pool", "trips.flush: flush pays 7:2, less than straight at 4:1"),
        ("rules/multi-box", "only the Ante is in action"),
        ("tables/modbus", "reader.vendor: no reader has the id 0x0000"),
        *((f"tables/{path.stem}", None) for path in sorted(ROOT.glob("config/tables/*.toml")) if path.stem != "modbus"),
    ],
)
def test_check_passes_the_shipped_files_and_warns_of_their_misprints(file, warning):
    done = uth("check", ROOT / f"config/{file}.toml")
    *lines, verdict = done.stdout.splitlines()
    warnings = [line for line in lines if line.startswith("Warning")]
    assert (done.returncode, "is valid" in verdict) == (0, True)
    assert [warning in line for line in warnings] == [True] * bool(warning)


@pytest.mark.parametrize(
    "content",
    [
        "a" + ".a" * 3000 + " = 1",
        "a" + ".a" * 100_000 + " = 1",
        "[a" + ' . "=,#"' * 20_000 + "]",
        "name = '''it's'''\n" + "x = { a" + ".'b'" * 40_000 + " = 1 }",
        "a = " + "{ a.a.a.a.a.a.a.a = " * 150 + "1" + "}" * 150,
        "a = " + "[" * 50_000,
    ],
    ids=["3,000 parts", "200 KB", "quoted header", "inline", "in turns", "arrays"],
)
def test_a_file_that_is_nested_too_deep_is_refused(tmp_path, content):
    with pytest.raises(Problem, match="nested more than 16 deep"):
        load_rules(written(tmp_path, content))


def test_dots_in_text_comments_and_numbers_are_no_nesting():
    dots = "." * 40
    text = f'a = "\\"{dots}" # {dots}\nb = """\n"{dots}\n""""\n\'{dots}\' = [{"1.5, " * 40}]'
    assert parse_toml(text, "file") == {"a": f'"{dots}', "b": f'"{dots}\n"', dots: [1.5] * 40}
