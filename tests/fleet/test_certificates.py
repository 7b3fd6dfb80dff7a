import shutil
import socket
import ssl
import subprocess
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import tomli_w
import trustme

from controller.ops.settings_files import copy_settings, settings_in
from controller.protocol.jackpot import Unreachable
from hil.staff import TECHNICIAN
from tests.fleet.support import Authority
from tests.jackpot.links import Caller, link_section, remote, staffed
from tests.pit.support import console_headers
from tests.support import eventually, uth

NOW, DAY = datetime.now(UTC), timedelta(days=1)


def strictly(authority):
    """As Python 3.13 checks a certificate."""
    context = ssl.create_default_context(cafile=authority.pem)
    context.verify_flags |= ssl.VERIFY_X509_STRICT
    return context


def serial_served(server, authority):
    with (
        socket.create_connection(("127.0.0.1", server.port)) as plain,
        strictly(authority).wrap_socket(plain, server_hostname="127.0.0.1") as tls,
    ):
        return tls.getpeercert()["serialNumber"]


@pytest.mark.slow
def test_every_place_warns_of_an_expiry_until_it_is_renewed_with_no_restart(serve, authority, run_table, short_path):
    server = staffed(serve(web=authority.issue(short_path / "tls", days=29)))
    table = run_table(link=link_section(short_path, "Demo", server, ca_file=str(authority.pem)))
    with httpx.Client(base_url=server.address, verify=strictly(authority), trust_env=False) as http:
        headers = console_headers(http, TECHNICIAN)

        def places():
            return [
                uth("check", server.config).stdout,
                uth("doctor", "--config", server.config).stdout,
                uth("doctor", "--config", table.rig.config).stdout,
                http.get("/health").text,
                http.get("/pit/api/now", headers=headers).text,
            ]

        assert [f"expires on {NOW + 29 * DAY:%Y-%m}" in said for said in places()] == [True] * 5
        old = serial_served(server, authority)
        authority.issue(short_path / "tls", days=31)
        eventually(lambda: serial_served(server, authority) != old and http.get("/health").json()["status"] == "ok")
        assert not any("expires on" in said for said in places())
    assert table.notices == ""


@pytest.mark.slow
def test_a_renewal_whose_key_does_not_fit_is_named_and_the_old_certificate_serves(serve, authority, short_path):
    server = serve(web=(files := authority.issue(short_path / "tls")))
    old = serial_served(server, authority)
    authority.issue(short_path / "next")
    (short_path / "next/jackpot.pem").replace(files["certificate"])
    with httpx.Client(base_url=server.address, verify=strictly(authority), trust_env=False) as http:
        eventually(lambda: "does not fit" in http.get("/health").text)
    assert serial_served(server, authority) == old


def test_a_table_takes_up_a_new_ca_with_no_restart(serve, authority, short_path):
    server, other = serve(web=authority.issue(short_path / "tls")), Authority(short_path / "other")
    with remote(short_path, "A", server, ca_file=str(other.pem)) as link:
        with pytest.raises(Unreachable, match="CA is not accepted"):
            Caller(link, server.settings.terms).send()
        other.pem.write_bytes(other.pem.read_bytes() + authority.pem.read_bytes())
        assert Caller(link, server.settings.terms).send().board.meters["mega"] == 5_000_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "dates", "cause"),
    [
        ("127.0.0.1", {"not_before": NOW - 9 * DAY, "not_after": NOW - DAY}, "has expired"),
        ("127.0.0.1", {"not_before": NOW + DAY, "not_after": NOW + 99 * DAY}, "not yet valid by this table's clock"),
        ("elsewhere.example", {}, "for another name"),
    ],
)
def test_a_failed_link_names_its_cause(serve, linked, tmp_path, name, dates, cause):
    (authority := trustme.CA()).cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.issue_cert(name, **dates).private_key_and_cert_chain_pem.write_to_path(tmp_path / "server.pem")
    server = serve(web={"certificate": str(tmp_path / "server.pem")})
    assert cause in linked("A", server, link={"ca_file": str(tmp_path / "ca.pem")}).notices
    assert (uth("check", server.config).stdout.count("Warning: web.certificate") == 1) is bool(dates)


@pytest.mark.slow
def test_a_table_warns_of_a_ca_that_expires_or_that_python_3_13_would_refuse(server, run_table, tmp_path):
    plain = "openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=Plain -keyout ca.key -out ca.pem -days"
    subprocess.run([*plain.split(), "20"], cwd=tmp_path, check=True, capture_output=True)
    table = run_table(link=link_section(tmp_path, "Demo", server, ca_file=str(tmp_path / "ca.pem")))
    eventually(lambda: "link.ca_file (ca.pem) expires on" in table.rig.http.get("/health").text)
    subprocess.run([*plain.split(), "900"], cwd=tmp_path, check=True, capture_output=True)
    assert "which Python 3.13 refuses" in uth("check", table.rig.config).stdout


@pytest.mark.slow
def test_a_renewal_with_another_type_of_key_is_what_is_served_and_the_doctor_looks(serve, short_path):
    authority, file = trustme.CA(), short_path / "server.pem"

    def issue(key_type, **validity):
        issued = authority.issue_cert("127.0.0.1", key_type=key_type, **validity)
        issued.private_key_and_cert_chain_pem.write_to_path(file)
        return ssl.PEM_cert_to_DER_cert(issued.cert_chain_pems[0].bytes().decode())

    def served():
        return ssl.PEM_cert_to_DER_cert(ssl.get_server_certificate(("127.0.0.1", server.port)))

    first = issue(trustme.KeyType.ECDSA)
    server = serve(web={"certificate": str(file)})
    assert served() == first
    renewed = issue(trustme.KeyType.RSA)
    eventually(lambda: served() == renewed)
    assert "serves another" not in uth("doctor", "--config", server.config).stdout
    issue(trustme.KeyType.RSA, not_before=NOW + DAY)
    assert "serves another certificate" in uth("doctor", "--config", server.config).stdout


@pytest.mark.parametrize(("name", "is_covered"), [("Jackpot-1.example", True), ("127.0.0.1", True), ("pit-2", False)])
def test_a_name_that_the_certificate_lacks_is_warned_of_and_a_backup_has_the_ca(authority, tmp_path, name, is_covered):
    web = authority.issue(tmp_path) | {"other_names": [name]}
    server = {"mode": "test", "rules": "standard", "data": "data"}
    (config := tmp_path / "jackpot.toml").write_text(tomli_w.dumps({"server": server, "web": web}))
    assert (f"is not valid for {name}" not in uth("check", config).stdout) is is_covered
    shutil.copy(authority.pem, tmp_path)
    (backup := tmp_path / "backup").mkdir()
    copy_settings(config, settings_in(config), backup)
    assert (backup / "settings/house-ca.pem").read_text() == authority.pem.read_text()
