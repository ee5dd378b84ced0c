"""The Artix-7 flow, with Yosys and a stand-in for nextpnr that reports or fails as it is told."""

import json
import os
import sys
from pathlib import Path

import pytest

from offlattice.errors import ToolError
from offlattice.hardware import cache
from offlattice.hardware.measure.synthesis import Options, artix7, synthesise_files
from offlattice.hardware.measure.synthesis.artix7 import parts

from .circuits import CHAIN, DELAY, design

PATH = [
    {"type": "clk-to-q", "delay": 0.3, "to": {"cell": "u_design.start_q[0]_reg"}},
    {"type": "routing", "delay": 3.0, "to": {"cell": "u_design.links_LUT6_O"}},
    {"type": "logic", "delay": 0.5, "to": {"cell": "u_design.links_LUT6_O"}},
    {"type": "routing", "delay": 1.0, "to": {"cell": "u_design.end_q[0]_reg"}},
    {"type": "setup", "delay": 0.2, "to": {"cell": "u_design.end_q[0]_reg"}},
]
USED = {"SLICE_LUTX": 9, "SLICE_FFX": 8, "RAMB36E1_RAMB36E1": 1, "RAMB18E1_RAMB18E1": 1}
REPORT = {
    "fmax": {"clock": {"achieved": 200.0}},
    "critical_paths": [{"from": "posedge clock", "to": "posedge clock", "path": PATH}],
    "utilization": {kind: {"used": n} for kind, n in (USED | {"DSP48E1_DSP48E1": 0}).items()},
}
PACKED = {
    "cells": {
        "flip": {
            "type": "SLICE_LUTX",
            "is_lut_ram": False,
            "inputs": {"A1": "q"},
            "outputs": ["d"],
        },
        "bit": {"type": "SLICE_FFX", "is_lut_ram": False, "inputs": {"D": "d"}, "outputs": ["q"]},
    },
    "sites": {"X2Y4/SLICE_X0Y0": "SLICE", "X4Y4/RAMB36_X0Y0": "RAM_TILE"},
}
STAND_IN = """\
import os, shutil, sys, time
from pathlib import Path
here = Path(__file__).parent
if "--version" in sys.argv:
    sys.exit(print("Next Generation Place and Route (Version 0.11)"))
(here / "arguments").write_text(" ".join(sys.argv))
shutil.copy("netlist.json", here)
if "--run" in sys.argv:
    shutil.copy(here / "packed.json", ".")
    sys.exit()
shutil.copy("placement.json", here)
fault = (here / "fault").read_text()
if fault == "crash":
    os.abort()
if fault == "congestion":
    Path("nextpnr.log").write_text("Info:     iter=2 wires=900 overused=1234 overuse=1300\\n")
    time.sleep(600)
shutil.copy(here / "report.json", ".")
"""


@pytest.fixture
def router(tmp_path, monkeypatch):
    (tmp_path / artix7.ROUTER).write_text(f"#!{sys.executable}\n{STAND_IN}")
    (tmp_path / artix7.ROUTER).chmod(0o755)
    (tmp_path / "report.json").write_text(json.dumps(REPORT))
    (tmp_path / "packed.json").write_text(json.dumps(PACKED))
    (tmp_path / "fault").touch()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(cache, "folder", lambda *_: tmp_path)
    return tmp_path


def test_a_route_is_reported_with_its_part_and_seed(router):
    report = synthesise_files(design(CHAIN), "artix7", options=Options(seed=7)).fields()
    wanted = {"lut": 9, "bram36": 1.5, "logic_ns": 1.0, "routing_ns": 4.0, "fmax_mhz": 200.0}
    assert report.items() >= (wanted | {"part": "xc7a50tcsg324-1", "seed": 7}).items()
    assert report["critical_path"][1] == {"ns": 3.8, "cell": "logic", "where": "u_design.links"}
    assert "--seed 7" in (router / "arguments").read_text()

    # Three pins are enough to keep all of the design's logic.
    top = json.loads((router / "netlist.json").read_text())["modules"]["ol_pins"]
    kinds = [cell["type"] for cell in top["cells"].values()]
    assert (len(top["ports"]), kinds.count("RAMB18E1"), kinds.count("RAM64M")) == (3, 1, 24)


def test_nextpnr_routes_our_placement_and_another_seed_needs_no_new_mapping(router):
    news = []
    for seed in (1, 2):
        news.clear()
        synthesise_files(design(DELAY), "artix7", news.append, Options(seed=seed))
    assert "--pre-place apply.py" in (router / "arguments").read_text()
    placed = json.loads((router / "placement.json").read_text())
    assert placed["bit"] == placed["flip"].replace("6LUT", "FF")
    assert (news.count("starting"), "nextpnr, routing" in news) == (1, True)

    # The placer knows no shift registers.
    top = json.loads((router / "netlist.json").read_text())["modules"]["ol_pins"]
    assert [cell["type"] for cell in top["cells"].values()].count("FDRE") > 100


def test_the_lut_ram_that_crashes_nextpnr_is_replaced(router):
    one_bit = """
    module ol_top (input logic clk, data, write, input logic [5:0] addr, output logic out);
      logic bits[64];
      always_ff @(posedge clk) if (write) bits[addr] <= data;
      always_ff @(posedge clk) out <= bits[addr];
    endmodule
    """
    synthesise_files({"ol_top.sv": one_bit}, "artix7")
    top = json.loads((router / "netlist.json").read_text())["modules"]["ol_pins"]
    assert [cell["type"] for cell in top["cells"].values() if "RAM" in cell["type"]] == ["RAM64X1D"]


@pytest.mark.parametrize(
    ("fault", "words"),
    [("crash", r"crashed \(Abort"), ("congestion", "did not converge.*1,234 wires.*pass 2")],
)
def test_a_failed_route_names_its_cause(router, fault, words):
    (router / "fault").write_text(fault)
    folder = router / "work"
    folder.mkdir()
    (folder / "netlist.json").touch()
    with pytest.raises(ToolError, match=words):
        artix7._place_and_route(router / artix7.ROUTER, parts.PARTS[0], 1, 0.1, folder, print)


def test_the_smallest_part_with_room_is_chosen():
    def chosen(lut, bram36=0, named=None):
        return parts.fitting({"lut": lut, "bram36": bram36, "dsp": 0}, named).name

    assert [chosen(15_000), chosen(22_000), chosen(100, 140), chosen(130_000)] == [
        "xc7a50t",
        "xc7a100t",
        "xc7a200t",
        "xc7a200t",
    ]
    assert chosen(30_000, named=parts.find("XC7A50T")) == "xc7a50t"
    with pytest.raises(ToolError, match="needs 140,000 lut and an xc7a200t has 134,600"):
        chosen(140_000)
    with pytest.raises(ToolError, match=r"76 bram36.*a larger part"):
        chosen(1, 76, parts.PARTS[0])


def test_a_missing_router(cli, monkeypatch):
    monkeypatch.setenv("PATH", str(Path().absolute()))
    cli("synth", "mayo1", "--target", "artix7").failed(3, artix7.ROUTER, "not on PATH")
