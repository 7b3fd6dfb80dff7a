"""The kiosk's own script under real cage and Chromium, on a screen in memory."""

import os
import shutil
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from tests.pit.support import Console
from tests.support import ROOT, eventually, needs

NOBODY = 65534
FELT_GREEN = range(40, 110)


def processes_at(home):
    """Each with its command line."""
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            words = (folder / "cmdline").read_text()
            if str(home) in words or f"HOME={home}\0" in (folder / "environ").read_text():
                yield int(folder.name), words


@pytest.fixture
def kiosk(run_table, short_path):
    for tool, flag in {"cage": "-v", "grim": "-h", "Xwayland": "-version"}.items():
        needs(tool, flag, package=tool.lower())
    table = run_table()
    table.open()
    # cage refuses to run as root.
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    os.chown(short_path, *[NOBODY if user else -1] * 2)
    environment = {"PATH": os.defpath, "HOME": str(short_path), "XDG_RUNTIME_DIR": str(short_path)}
    environment |= {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "DISPLAY_URL": f"{table.rig.address}/"}

    def screenshot(kind="ppm"):
        on_the_screen = environment | {"WAYLAND_DISPLAY": "wayland-0"}
        return subprocess.run(["grim", "-t", kind, "-"], env=on_the_screen, capture_output=True, **user).stdout

    script = shutil.copy(ROOT / "systemd/kiosk.sh", short_path)
    # Upside down, or cage would show the window without drawing it, and a screenshot would be of an older frame.
    with subprocess.Popen(["cage", "-r", "-r", "--", script], env=environment, cwd=short_path, **user):
        try:
            yield table, screenshot
        finally:
            while left := dict(processes_at(short_path)):
                for pid in left:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)


def shows_the_felt(picture):
    pixels = picture.split(b"\n", 3)[-1]
    sampled = [pixels[at : at + 3] for at in range(0, len(pixels) - 2, 3 * 97)]
    return sum(green in FELT_GREEN and green > 2 * red for red, green, _ in sampled) > len(sampled) / 10


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_it_shows_the_table_and_comes_back_when_its_renderer_dies(kiosk, short_path, how):
    table, screenshot = kiosk

    def renderers():
        return {pid for pid, words in processes_at(short_path) if "--type=renderer" in words}

    def is_alive():
        return table.rig.http.get("/api/kiosk").json() < 2 and shows_the_felt(screenshot())

    eventually(lambda: shows_the_felt(screenshot()))
    eventually(lambda: table.rig.http.get("/api/kiosk").json() == 0)
    for pid in (first := renderers()):
        os.kill(pid, how)
    eventually(lambda: renderers() and not renderers() & first and is_alive())


def test_the_pit_is_told_of_an_open_table_whose_display_has_stopped(table):
    console, displays = Console(table), table.rig.pit_uplink.displays
    displays.hear(is_kiosk=True)
    table.rig.pass_time(16)
    assert [item.text for item in console.items("fault")] == ["No live display"]
    displays.hear(is_kiosk=False)
    assert (console.items("fault"), displays.kiosk_silence) == ([], 16)
