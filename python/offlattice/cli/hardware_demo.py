"""The `demo` command: one file signed in the simulated core, and checked by both engines."""

import statistics
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from offlattice import api, files
from offlattice.cli.hardware import chosen_core, working
from offlattice.cli.options import PresetOption, SetOption, parse_settings
from offlattice.cli.report import print_table
from offlattice.errors import FileError, InvalidSignature, Mismatch
from offlattice.keys import PublicKey

_SCHEME = "mayo1"
_LARGEST_FILE = 1 << 20


def demo(
    file: Annotated[
        Path | None,
        typer.Argument(help="The file to sign.", show_default="the generated core's README"),
    ] = None,
    preset: PresetOption = None,
    changes: SetOption = None,
) -> None:
    """Generate the mayo1 core, sign a file in its simulation, and verify the signature."""
    from offlattice.hardware import bundle, model, tools
    from offlattice.hardware.registers import Code

    core = chosen_core(_SCHEME, preset, changes)
    for code in (Code.KEYGEN, Code.SIGN, Code.VERIFY):
        core.command(code)  # refuses a core that lacks one, before the long work
    content = _read(file) if file else b""
    with working("Compiling the core; the next run finds it in the cache"):
        model.build(core)
    folder = tools.cache_folder("demo", core.name)
    with tools.locked(folder):
        bundle.write(core, folder, force=True)
        if not file:
            file = folder / "README.md"
            content = _read(file)
    print(f"1. Generated the {core.entry.name} core ({core.preset}) in {folder}", flush=True)

    hardware = api.scheme(_SCHEME, engine="rtl", preset=preset, settings=parse_settings(changes))
    software = api.scheme(_SCHEME)
    key = hardware.generate()
    cycles = [hardware.last_cycles]
    private, public = key.private_bytes_raw(), key.public_key().public_bytes_raw()
    print(f"2. Made a key in the simulated core: a public key of {len(public):,} bytes")

    signature = key.sign(content)
    cycles.append(hardware.last_cycles)
    print(f"3. Signed {file.name} ({len(content):,} bytes) in the core: {len(signature)} bytes")

    judges = {"software": software.public_key(public), "core": key.public_key()}
    _agree(judges, signature, content, accept=True)
    cycles.append(hardware.last_cycles)
    print("4. Verified the signature: valid in software, valid in the core")

    _agree(judges, signature, bytes([content[0] ^ 1]) + content[1:], accept=False)
    print("5. Changed one bit of the file: rejected in software, rejected in the core\n")

    operations: dict[str, Callable[[], object]] = {
        "keygen": lambda: software.generate().public_key().public_bytes_raw(),
        "sign": lambda: software.private_key(private).sign(content),
        "verify": lambda: software.public_key(public).verify(signature, content),
    }
    rows = (
        (name, f"{count:,}", f"{_seconds(call) * 1e6:,.0f} us")
        for (name, call), count in zip(operations.items(), cycles, strict=True)
    )
    print_table(("operation", "core cycles", "software"), rows, "<>>")
    print(
        "\nBoth columns include hashing the file. About one signature in 15 needs a second attempt."
    )


def _read(file: Path) -> bytes:
    content = files.read(file, _LARGEST_FILE)
    if not 0 < len(content) <= _LARGEST_FILE:
        raise FileError(
            f"the demo takes a file of 1 byte to 1 MiB; sign {file} with `offlattice sign`"
        )
    return content


def _agree(judges: dict[str, PublicKey], signature: bytes, content: bytes, *, accept: bool) -> None:
    for name, public in judges.items():
        try:
            public.verify(signature, content)
        except InvalidSignature:
            if accept:
                raise Mismatch(
                    f"the {name} rejects the core's signature; please report it"
                ) from None
        else:
            if not accept:
                raise Mismatch(f"the {name} accepts a changed file; please report it")


def _seconds(call: Callable[[], object]) -> float:
    return statistics.median(timeit.repeat(call, number=1, repeat=51))
