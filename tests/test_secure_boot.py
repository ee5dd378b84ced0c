"""examples/secure_boot: the one command, and further images on the SoC that it has built."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import offlattice

pytestmark = [pytest.mark.full, pytest.mark.xdist_group("secure boot")]

SCRIPT = Path(__file__).parents[1] / "examples/secure_boot/run.py"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "a b; 'c'"
    done = subprocess.run([sys.executable, SCRIPT, "-o", folder], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return folder, done.stdout


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(SCRIPT)


def test_the_signed_image_runs_and_the_changed_one_does_not(example):
    folder, printed = example
    good, changed = printed.split("Booting")[1:]
    assert f"shared secret {(folder / 'secret').read_bytes().hex()}\nstopped with status 0" in good
    assert "bad signature; not booting\nstopped with status 1" in changed
    assert "firmware" not in changed


def test_other_images_are_refused(example, script):
    folder, _ = example
    image, signature = ((folder / n).read_bytes() for n in ("firmware.bin", "firmware.bin.sig"))
    strangers = offlattice.scheme("mayo1").generate().sign(image)
    for arguments, reason in (
        ((strangers,), "bad signature"),
        ((signature, len(image) + 1), "bad signature"),
        ((signature, 0), "impossible size"),
        ((signature, 0xFFFFFFFF), "impossible size"),
    ):
        console = script["boot"](folder, image, *arguments)
        assert f"{reason}; not booting" in console and "firmware" not in console


def test_a_failed_self_test_stops_the_boot(example, script):
    folder, _ = example
    image, signature = ((folder / n).read_bytes() for n in ("firmware.bin", "firmware.bin.sig"))
    rom, header = (folder / "boot_rom.bin").read_bytes(), (folder / "boot/driver/boot_answers.h")
    vector = bytes.fromhex(
        header.read_text().split("= {\n")[1][:40].replace("0x", "").replace(",", "")
    )
    assert rom.count(vector) == 1
    script["load"](folder, "rom", rom.replace(vector, vector[::-1]))
    try:
        assert "faulty; not booting" in script["boot"](folder, image, signature)
    finally:
        script["load"](folder, "rom", rom)
