"""The folder that `generate` writes. It stands alone, and the same request gives the same bytes."""

import os
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

from offlattice import _native, files
from offlattice.errors import FileError
from offlattice.hardware import cores, rtl, testbench
from offlattice.hardware.design import DRIVER, RTL, Command, Core, Packet


def contents(core: Core) -> dict[str, str]:
    """Return the text of every file by its path in the folder."""
    sources = rtl.sources(core)
    named = {
        "README.md": _readme(core),
        "Makefile": rtl.fill("Makefile"),
        "ol_clock.sdc": rtl.fill("clock.sdc", banner=rtl.banner(core, "# ")),
        "ol_shell.rdl": (RTL / "common/ol_shell.rdl").read_text(),
        f"{core.name}.core": rtl.fill(
            "fusesoc.core",
            banner=rtl.banner(core, "# "),
            name=core.name,
            version=_native.__version__,
            scheme=core.entry.name,
            rtl_files="\n".join(f"      - rtl/{name}" for name in sources if name.endswith(".sv")),
        ),
    }
    return {
        **{rtl.renamed(core, path): rtl.renamed(core, text) for path, text in named.items()},
        **{f"rtl/{name}": text for name, text in sources.items()},
        "rtl/files.f": "".join(f"{name}\n" for name in sources),
        **{f"tb/{name}": text for name, text in testbench.files(core).items()},
        **{f"driver/{path.name}": path.read_text() for path in sorted(DRIVER.glob("*.[ch]"))},
        f"driver/{core.name}_core.h": _header(core),
    }


def write(core: Core, folder: Path, *, force: bool = False) -> None:
    """Write all of the files or none. `force` replaces those files and touches no others."""
    with files.reporting("write", folder):
        if os.path.lexists(folder) and not folder.is_dir():
            raise FileError(f"{folder} exists and is not a folder; choose another name")
        if not force and folder.is_dir() and any(folder.iterdir()):
            raise FileError(
                f"{folder} already exists; choose another name, or write into it with --force"
            )
    outputs = [files.Output(folder / path, text.encode()) for path, text in contents(core).items()]
    with ExitStack() as undo:
        for parent in sorted({parent for output in outputs for parent in output.path.parents}):
            with files.reporting("create", parent):
                if not parent.is_dir():
                    parent.mkdir()
                    undo.callback(_remove_folder, parent)
        files.write(*outputs, force=force)
        undo.pop_all()


def _remove_folder(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _header(core: Core) -> str:
    sizes = {
        f"{packet.name.upper().replace(' ', '_')}_BYTES": str(packet.size)
        for command in core.design.commands
        for packet in (*command.inputs, command.entropy, command.exported, *command.outputs)
        if packet and packet.size
    }
    values = {
        "SCHEME_ID": f"0x{core.scheme_id:08X}u",
        "STREAM_BYTES": str(core.stream_bits // 8),
        "WIPE_CYCLES": str(core.wipe_cycles),
    }
    macro = core.name.upper()
    lines = (f"#define {macro}_{name} {value}" for name, value in (values | sizes).items())
    return rtl.fill(
        "core.h", banner=rtl.banner(core, " * "), macro=macro, definitions="\n".join(lines)
    )


def _readme(core: Core) -> str:
    preset = cores.presets(core.entry)[core.preset]
    changes = {name: value for name, value in core.values.items() if value != preset[name]}
    request = ["offlattice generate", core.entry.name, "--preset", core.preset]
    request += [f"--set {name}={value}" for name, value in changes.items()]
    if core.name != cores.configure(core.entry, core.preset, changes).name:
        request += ["--name", core.name]
    return rtl.fill(
        "README.md",
        name=core.name,
        scheme=core.entry.name,
        version=_native.__version__,
        status=core.entry.status,
        reason=core.entry.reason,
        request=" ".join([*request, "-o DIR"]),
        stream_bits=core.stream_bits,
        wipe_cycles=core.wipe_cycles,
        commands="\n".join(map(_command_row, core.design.commands)),
        registers=rtl.fill("registers.md").rstrip(),
    )


def _command_row(command: Command) -> str:
    def listed(packets: Iterable[Packet | None]) -> str:
        return ", ".join(f"{p.name} ({p.size or 'any length'})" for p in packets if p)

    exported = f"with `EXPORT` {listed([command.exported])}, then " if command.exported else ""
    cells = (
        f"{command.code:d}",
        f"`{command.code.name}`",
        listed(command.inputs),
        listed([command.entropy]),
        exported + listed(command.outputs),
        "needed" if command.needs_key else "replaced" if command.replaces_key else "",
    )
    return f"| {' | '.join(cells)} |"
