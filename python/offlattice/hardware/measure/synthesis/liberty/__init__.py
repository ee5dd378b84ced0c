"""The standard cells of Liberty files: a design's area, its clock period and its energy."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from offlattice.errors import InputError
from offlattice.hardware.families.design import Core
from offlattice.hardware.generate.elaboration import Elaborated
from offlattice.hardware.measure.synthesis import jobs, yosys
from offlattice.hardware.measure.synthesis.liberty import energy, library
from offlattice.hardware.measure.synthesis.liberty.library import Cell
from offlattice.hardware.measure.synthesis.liberty.netlist import Netlist
from offlattice.hardware.measure.synthesis.liberty.timing import Timing
from offlattice.hardware.measure.synthesis.report import Energy, Progress, Report, Step

_PLAIN_GATES = {"buffer": (1, 0b10), "inverter": (1, 0b01), "NAND": (2, 0b0111)}
_MAP = "strash\ndch\nmap\ntopo\nbuffer -p -N 10\nupsize\ndnsize\n"

# The design is mapped flat, so that ABC sees each net's whole load when it buffers. RAMs stay
# whole, since a chip takes them from a memory compiler. Constant tables become logic, and -nordff
# keeps each behind the register that addresses it.
_SCRIPT = f"""
@READ@
hierarchy -check -top {yosys.TOP}
blackbox *ol_ram_sync* *ol_ram_async*
synth -top {yosys.TOP} -flatten -noabc -nordff
rename -wire -suffix _reg t:$_*DFF*
dfflibmap @CELLS@
abc @CELLS@ -constr drive.abc -script map.abc
opt_clean
{yosys.FLATTEN_AND_LIST}
"""


@dataclass(frozen=True)
class Kit:
    """The texts of some Liberty files, and patterns for the cells to leave out."""

    texts: Sequence[bytes]
    dont_use: Sequence[str] = ()

    def key(self) -> object:
        return [hashlib.sha256(text).hexdigest() for text in self.texts], list(self.dont_use)


class Mapped:
    """A design on a kit's cells. Its netlist is cells.blif in the folder."""

    def __init__(self, kit: Kit, sources: yosys.Sources, folder: Path, progress: Progress) -> None:
        progress("reading the cells")
        cells = library.cells(kit.texts)
        banned = _banned(cells, kit.dont_use)
        allowed = [cell for name, cell in cells.items() if name not in banned]
        self.plain = {kind: _smallest(allowed, kind) for kind in _PLAIN_GATES}

        names = [f"cells{number}.lib" for number in range(len(kit.texts))]
        for name, text in zip(names, kit.texts, strict=True):
            (folder / name).write_bytes(text)
        buffer = self.plain["buffer"]
        load_ff = 1000 * max(buffer.pins[buffer.inputs[0]].capacitance)
        (folder / "drive.abc").write_text(f"set_driving_cell {buffer.name}\nset_load {load_ff}\n")
        (folder / "map.abc").write_text(_MAP)
        reads = (f"read_liberty -lib -ignore_miss_dir -overwrite {name}" for name in names)
        options = [*(f"-liberty {name}" for name in names), *(f"-dont_use {n}" for n in banned)]
        script = _SCRIPT.replace("@READ@", "\n".join(reads)).replace("@CELLS@", " ".join(options))
        sources.run(script, folder, progress)

        progress("timing the cells")
        self.rams = Elaborated(sources.files.values(), sources.top).rams()
        self.scopes = yosys.scopes(folder)
        self.netlist = Netlist(folder / "cells.blif", cells, self.rams)
        self.netlist.assign_modules(self.scopes)
        self.timing = Timing(self.netlist)


def synthesise(
    kit: Kit, sources: yosys.Sources, progress: Progress, powered: Core | None = None
) -> Report:
    """Map a design, and run the commands of a `powered` core on it. `area` leaves out the RAMs."""

    def work(folder: Path) -> object:
        mapped = Mapped(kit, sources, folder, progress)
        netlist = mapped.netlist
        gates = [*netlist.gates, *netlist.registers]
        cells: dict[str, Counter[str]] = defaultdict(Counter)
        for gate in gates:
            cells[gate.module][gate.cell.name] += 1
        costs = {
            g.cell.name: {"area": g.cell.area, "ff": int(bool(g.cell.register))} for g in gates
        }
        spent = {}
        if powered:
            spent = energy.measure(
                powered, netlist, mapped.timing, mapped.plain["inverter"], progress
            )
        return {
            "census": {"instances": Counter(mapped.scopes.values()), "cells": cells},
            "costs": costs,
            "nand_area": mapped.plain["NAND"].area,
            "ram_bits": sum(memory.ram.width * memory.ram.depth for memory in netlist.memories),
            "path": list(map(asdict, mapped.timing.critical_path())),
            "energy": {operation: asdict(each) for operation, each in spent.items()},
        }

    method = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.*"))]
    key = (sources.key(_SCRIPT), kit.key(), method, powered and powered.entry.name)
    found = jobs.cached(key, work, progress)
    total, modules = yosys.tally(found["census"], found["costs"])
    steps = [Step(**step) for step in found["path"]]
    return Report(
        target="liberty",
        tool=yosys.name(),
        ff=int(total["ff"]),
        logic_ns=steps[-1].ns,
        extras={
            "area": total["area"],
            "gate_equivalents": round(total["area"] / found["nand_area"]),
            "ram_bits": found["ram_bits"],
        },
        energy={operation: Energy(**each) for operation, each in found["energy"].items()},
        modules=modules,
        paths={"critical_path": steps},
    )


def _banned(cells: Iterable[str], patterns: Sequence[str]) -> list[str]:
    """Return names, so that no pattern of the user's reaches a tool's script."""
    banned: set[str] = set()
    for pattern in patterns:
        matching = {name for name in cells if fnmatchcase(name, pattern)}
        if not matching:
            raise InputError(f"no cell's name matches {pattern!r}; write it as in '*lpflow_*'")
        banned |= matching
    return sorted(banned)


def _smallest(cells: Iterable[Cell], kind: str) -> Cell:
    fitting = [cell for cell in cells if cell.area and cell.computes(*_PLAIN_GATES[kind])]
    if not fitting:
        raise InputError(f"the cells include no {kind}; name all of the kit's Liberty files")
    return min(fitting, key=lambda cell: (cell.area, cell.name))
