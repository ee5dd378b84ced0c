"""Runs programs on Bochs's Tiger Lake, which has the AVX-512, GFNI and VAES that QEMU lacks.

Each run boots Linux from a disc that holds only the programs and their libraries. The guest's
clock advances one nanosecond for each instruction. It needs Bochs 3.0, as in Debian 13.
"""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

DEBIAN_PACKAGES = (
    "bochs bochs-term bochsbios vgabios busybox-static cpio genisoimage isolinux syslinux-common "
    "linux-image-cloud-amd64"
)
BUSYBOX = "/bin/busybox"
KERNELS = "vmlinuz-*-cloud-amd64"
BOOT_LOADER = ("/usr/lib/ISOLINUX/isolinux.bin", "/usr/lib/syslinux/modules/bios/ldlinux.c32")

MACHINE = """\
cpu: model=tigerlake, ips=4000000, reset_on_triple_fault=0
memory: guest=2048, host=2048
vgaromimage: file=$BXSHARE/VGABIOS-lgpl-latest
ata0-master: type=cdrom, path=disc.iso, status=inserted
boot: cdrom
display_library: term
com1: enabled=1, mode=file, dev=console.txt
log: bochs.log
sound: driver=dummy
panic: action=fatal
"""

# Linux is kept from processor features and timers that it does not need, and takes the counter of
# instructions for a clock of 1 GHz.
KERNEL_OPTIONS = (
    "console=ttyS0,115200 loglevel=3 clearcpuid=xsaves,xsavec,fsrm,pku mitigations=off "
    "cryptomgr.notests hpet=disable tsc_early_khz=1000000 tsc=reliable"
)

# Neither the bytes of `rep movsb` nor the kernel's page faults are to count as instructions. So
# the C library keeps to its vector loops, and keeps its heap.
INIT = """\
#!/bin/busybox sh
/bin/busybox mount -t proc proc /proc
/bin/busybox mount -t devtmpfs dev /dev
export GLIBC_TUNABLES=glibc.cpu.hwcaps=-ERMS,-FSRM:glibc.malloc.top_pad=67108864
echo "guest begins"
( set -e
{commands}
) </dev/null >/output 2>&1
status=$?
/bin/busybox cat /output
echo "guest ends with $status."
exec /bin/busybox sh
"""
ENDING = r"guest ends with (\d+)\."


def install(program: str, root: Path) -> None:
    """Copies a program and its libraries to the same paths under `root`."""
    libraries = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    for path in [program, *re.findall(r"(/\S+) \(", libraries)]:
        copy = root / path.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def make_disc(folder: Path, commands: str, programs: Iterable[str]) -> None:
    root, disc = folder / "root", folder / "disc"
    for program in [BUSYBOX, *programs]:
        install(program, root)
    (root / "proc").mkdir()
    (root / "dev").mkdir()
    (root / "init").write_text(INIT.format(commands=commands))
    (root / "init").chmod(0o755)

    disc.mkdir()
    for part in BOOT_LOADER:
        shutil.copy(part, disc)
    shutil.copy(max(Path("/boot").glob(KERNELS)), disc / "linux")
    (disc / "isolinux.cfg").write_text(f"default /linux initrd=/initrd {KERNEL_OPTIONS}\n")
    names = "\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    pack = ["cpio", "--create", "--format=newc", "--quiet", "-O", str(disc / "initrd")]
    subprocess.run(pack, input=names, text=True, cwd=root, check=True)
    burn = ["genisoimage", "-quiet", "-o", "disc.iso", "-b", "isolinux.bin", "-no-emul-boot"]
    burn += ["-boot-load-size", "4", "-boot-info-table", "disc"]
    subprocess.run(burn, cwd=folder, check=True)


def check_tools() -> None:
    missing = [name for name in ("bochs", "cpio", "genisoimage") if not shutil.which(name)]
    missing += [path for path in (*BOOT_LOADER, BUSYBOX) if not Path(path).exists()]
    if not any(Path("/boot").glob(KERNELS)):
        missing.append(f"/boot/{KERNELS}")
    if missing:
        raise SystemExit(f"{missing[0]} is missing: `apt-get install {DEBIAN_PACKAGES}`")
    banner = subprocess.run(["bochs", "--help"], capture_output=True, text=True)
    if "Emulator 2." in banner.stdout + banner.stderr:
        raise SystemExit("Bochs 2 complements the results of GFNI's affine instruction: use 3.0")


def boot(folder: Path) -> str:
    """Runs the machine until its commands end or it fails, and returns what its console shows."""
    console = folder / "console.txt"
    console.touch()
    (folder / "machine").write_text(MACHINE)
    with subprocess.Popen(
        ["bochs", "-q", "-f", "machine"],
        cwd=folder,
        env=os.environ | {"TERM": "vt100"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as machine:
        try:
            shown = ""
            while machine.poll() is None and not re.search(rf"{ENDING}|end Kernel panic", shown):
                time.sleep(0.2)
                shown = console.read_text(errors="replace")
        finally:
            machine.kill()
    return shown


def run(commands: str, programs: Iterable[str]) -> tuple[int, str]:
    """The status and output of shell `commands`, which call `programs` by their absolute paths."""
    check_tools()
    with tempfile.TemporaryDirectory() as name:
        make_disc(Path(name), commands, programs)
        shown = boot(Path(name))
    outcome = re.search(rf"guest begins\n(.*){ENDING}", shown, re.DOTALL)
    if not outcome:
        raise SystemExit(f"{shown}\nBochs or its guest stopped before the commands ended")
    return int(outcome[2]), outcome[1]
