"""An Artix-7 of speed grade 1: mapped by Yosys, placed here, and routed and timed by nextpnr."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from subprocess import TimeoutExpired
from time import monotonic
from typing import Any

from offlattice.errors import ToolError
from offlattice.hardware import tools
from offlattice.hardware.generate.elaboration import Elaborated
from offlattice.hardware.measure.synthesis import jobs, nextpnr, pins, xc7, yosys
from offlattice.hardware.measure.synthesis.artix7 import hooks, parts, placer
from offlattice.hardware.measure.synthesis.artix7.parts import Part
from offlattice.hardware.measure.synthesis.report import Progress, Report

ROUTER = "nextpnr-himbaechel-xilinx"
_AIM_MHZ = 200

# Wide multiplexers, carry chains and shift registers tie LUTs together, so all are left out.
_SYNTH = f"synth_xilinx -family xc7 -nowidelut -nocarry -nosrl -flatten -top {pins.TOP}"

# Left as a tree of multiplexers, the AES S-box is 40 LUTs in two levels. ABC's usual script finds
# more of both, and takes most of its time over it.
_MAP_SBOX = """
select *ol_aes_sbox
proc
techmap
opt
abc -lut 6 -script +strash;if,-K,6
techmap -D LUT_WIDTH=6 -map +/xilinx/lut_map.v
select -clear
"""

# nextpnr's packer crashes on this LUT RAM, so its dual-port relative stands in.
_SINGLE_PORT = """
module RAM64X1S (output O, input A0, A1, A2, A3, A4, A5, D, WCLK, WE);
  parameter INIT = 64'h0;
  parameter IS_WCLK_INVERTED = 1'b0;
  RAM64X1D #(.INIT(INIT)) _TECHMAP_REPLACE_ (
    .DPO(O), .A0(A0), .A1(A1), .A2(A2), .A3(A3), .A4(A4), .A5(A5), .D(D), .WCLK(WCLK), .WE(WE),
    .DPRA0(A0), .DPRA1(A1), .DPRA2(A2), .DPRA3(A3), .DPRA4(A4), .DPRA5(A5));
endmodule
"""

# ABC is told what a routed wire costs, in picoseconds.
# Tables become logic early, or Yosys would move each in front of the register that addresses it.
# `autoname` names each cell after a signal nearby.
_SCRIPT = f"""
scratchpad -set synth_xilinx.abc9.W 700
read_verilog -lib -specify +/xilinx/cells_sim.v
hierarchy -check -top {pins.TOP}
{_MAP_SBOX}
{_SYNTH} -run prepare:map_dsp
bmuxmap
memory_map -rom-only -attr !rom_style
{_SYNTH} -run map_dsp:
rename -wire -suffix _reg t:FD*
autoname
{yosys.FLATTEN_AND_LIST}
techmap -map single_port.v t:RAM64X1S
hierarchy -purge_lib -top {pins.TOP}
write_json netlist.json
"""
_COSTS: dict[str, Mapping[str, float]] = xc7.COSTS | {cell: {} for cell in ("IBUF", "OBUF", "BUFG")}
_NEWS = r"^Info: +(iter=\d+ wires=\d+ overused=\d+)"


def synthesise(
    sources: yosys.Sources, part: Part | None, seed: int, minutes: float, progress: Progress
) -> Report:
    """Map, place and route a design, on the smallest part that suits it unless one is given."""
    router = _router()
    number = tools.run(router, ["--version"]).partition("Version ")[2].partition(")")[0]
    version = f"{ROUTER} {number}"
    wrapper = pins.wrapper(Elaborated(sources.files.values(), sources.top).ports())
    wrapped = sources.under(pins.TOP, wrapper)

    def map_to_cells(folder: Path) -> object:
        (folder / "single_port.v").write_text(_SINGLE_PORT)
        wrapped.run(_SCRIPT, folder, progress)
        netlist = (folder / "netlist.json").read_text()
        return {"netlist": netlist, "census": yosys.census(folder, pins.TOP)}

    def work(folder: Path) -> object:
        # Kept apart, so that another seed or part needs no new mapping.
        mapped = jobs.cached((wrapped.key(_SCRIPT), _SINGLE_PORT), map_to_cells, progress)
        (folder / "netlist.json").write_text(mapped["netlist"])
        chosen = parts.fitting(yosys.tally(mapped["census"], _COSTS)[0], part)
        routed = _place_and_route(router, chosen, seed, minutes, folder, progress)
        return routed | {"census": mapped["census"], "part": chosen.device}

    method = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.*"))]
    found = jobs.cached((wrapped.key(_SCRIPT), method, part, seed, version), work, progress)
    used = {kind: count["used"] for kind, count in found["utilization"].items()}
    timing = nextpnr.timing(found["fmax"], found["critical_paths"], _COSTS)
    return Report(
        target="artix7",
        tool=f"{yosys.name()}, {version}",
        lut=used["SLICE_LUTX"],
        ff=used["SLICE_FFX"],
        bram36=used["RAMB36E1_RAMB36E1"] + used["RAMB18E1_RAMB18E1"] / 2,
        dsp=used["DSP48E1_DSP48E1"],
        logic_ns=timing.logic_ns,
        extras={"routing_ns": timing.routing_ns, "fmax_mhz": timing.fmax_mhz},
        conditions={"part": found["part"], "seed": seed},
        modules=yosys.tally(found["census"], _COSTS)[1],
        paths={"critical_path": timing.steps},
    )


def _router() -> Path:
    found = shutil.which(ROUTER)
    if found is None:
        raise ToolError(
            f"{ROUTER} is not on PATH; install it from Debian unstable, or build it from "
            "nextpnr's source"
        )
    return Path(found).absolute()


def _place_and_route(
    router: Path, part: Part, seed: int, minutes: float, folder: Path, progress: Progress
) -> Any:
    deadline = monotonic() + 60 * minutes
    constraints = (
        f"set_property {name} {value} [get_ports {pin}]\n"
        for pin, site in zip(pins.PINS, part.sites, strict=True)
        for name, value in (("PACKAGE_PIN", site), ("IOSTANDARD", "LVCMOS33"))
    )
    (folder / "pins.xdc").write_text("".join(constraints))
    (folder / "describe.py").write_text(hooks.DESCRIBE)
    (folder / "apply.py").write_text(hooks.APPLY)
    log = folder / "nextpnr.log"
    common = (
        *("--device", part.device, "--json", "netlist.json", "-o", "xdc=pins.xdc"),
        *("--freq", str(_AIM_MHZ), "--timing-allow-fail", "--seed", str(seed)),
        *("--log", log.name, "--quiet"),
    )

    def run(*arguments: str) -> None:
        tools.run(router, [*common, *arguments], folder, seconds=deadline - monotonic())

    def placing(news: str) -> None:
        if monotonic() > deadline:
            raise TimeoutError
        progress(news)

    try:
        progress(f"nextpnr, packing for {part.name}")
        run("--run", "describe.py")
        placement = placer.place(json.loads((folder / "packed.json").read_bytes()), seed, placing)
        (folder / "placement.json").write_text(json.dumps(placement))
        log.write_text("")
        progress("nextpnr, routing")
        with jobs.following(log, _NEWS, "nextpnr, {}", progress):
            run("--pre-place", "apply.py", "--report", "report.json")
    except (TimeoutExpired, TimeoutError):
        raise _unfinished(part, minutes, log) from None
    report = json.loads((folder / "report.json").read_bytes())
    return {name: report[name] for name in ("fmax", "critical_paths", "utilization")}


def _unfinished(part: Part, minutes: float, log: Path) -> ToolError:
    log.touch()
    passes = re.findall(r"iter=(\d+) wires=\d+ overused=(\d+)", log.read_text(errors="replace"))
    state = "the router had not finished a pass"
    if passes:
        state = f"{int(passes[-1][1]):,} wires were still overused after pass {passes[-1][0]}"
    return ToolError(
        f"the route on {part.name} did not converge in {minutes:g} minutes ({state}); "
        "allow more time, or try another seed, a larger part or a smaller preset"
    )
