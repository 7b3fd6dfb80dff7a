import json
import re
import subprocess

import httpx
import pytest

from tests.fleet.support import approve
from tests.jackpot.links import link_section, staffed
from tests.support import ROOT, eventually, needs

RULES = ROOT / "config/prometheus/alerts.yml"
ALERTS = re.findall(r"alert: (\w+)", RULES.read_text())
A = '{table="A"}'
# Each alert's series, with a value that is well and one that is not. The rules are evaluated after three days.
CASES = {
    "UthNotScraped": ('up{job="uth"}', 1, 0),
    "UthLedgerDown": ("uth_ledger_up", 1, 0),
    "UthJournalDown": (f"uth_journal_up{A}", 1, 0),
    "UthDailyCheckFails": ("uth_check_clean", 1, 0),
    "UthTableSilent": (f"uth_table_silent{A}", 0, 1),
    "UthDeviceDown": (f"uth_device_up{A}", 1, 0),
    "UthRulesNotApproved": (f"uth_rules_approved{A}", 1, 0),
    "UthCertificateExpires": ("uth_certificate_expiry_timestamp_seconds", 34 * 86400, 32 * 86400),
    "UthBackupIsOld": (f"uth_backup_copied_timestamp_seconds{A}", 2 * 86400, 0),
    "UthSecondPlaceIsBehind": ("uth_second_place_current", 1, 0),
    "UthDiskIsFilling": (f"uth_table_disk_free_bytes{A}", 2 * 10**9, 10**8),
    "UthClockIsWrong": (f"uth_clock_skew_seconds{A}", 0, 90),
    "UthReleasesDiffer": ('uth_table_info{version="2"}', "_", 1),
}


def firing(series, value, expected):
    values = "_" if value == "_" else f"{value}+0x1000"
    return {
        "interval": "5m",
        "input_series": [
            {"series": series, "values": values},
            {"series": 'uth_info{version="1"}', "values": "1+0x1000"},
        ],
        "promql_expr_test": [
            {
                "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
                "eval_time": "3d",
                "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in expected],
            }
        ],
    }


@pytest.mark.slow
def test_promtool_finds_that_each_fires_for_its_own_fault_only(tmp_path):
    needs("promtool", "--version", package="prometheus")
    assert list(CASES) == ALERTS
    tests = [firing(series, well, []) for series, well, _ in CASES.values()]
    tests += [firing(series, unwell, [name]) for name, (series, _, unwell) in CASES.items()]
    suite = {"rule_files": [str(RULES)], "evaluation_interval": "30m", "tests": tests}
    (tmp_path / "tests.yml").write_text(json.dumps(suite))
    for command in (["check", "rules", RULES], ["test", "rules", tmp_path / "tests.yml"]):
        done = subprocess.run(["promtool", *command], capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
def test_the_server_alone_serves_every_metric_that_they_name(serve, run_table, authority, short_path):
    server = staffed(serve())
    approve(server, "standard")
    table = run_table(link=link_section(short_path, "Demo", server, ca_file=str(authority.pem)))
    named = set(re.findall(r"\buth_\w+", RULES.read_text()))

    def served():
        text = httpx.get(f"{server.address}/metrics", trust_env=False).text
        return set(re.findall(r"^uth_\w+", text, re.MULTILINE))

    assert eventually(lambda: named <= served())
    table.open()
    table.rig.set_working("journal", False)
    table.place(1, "ante")
    eventually(lambda: 'uth_journal_up{table="Demo"} 0' in httpx.get(f"{server.address}/metrics", trust_env=False).text)
