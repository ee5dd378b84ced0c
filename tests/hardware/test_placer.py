"""The Artix-7 placer, on made-up designs whose best placement is known."""

import re
from collections import defaultdict
from itertools import pairwise, product

import pytest

from offlattice.errors import ToolError
from offlattice.hardware.measure.synthesis.artix7 import blocks, placer


def device(columns, rows):
    """Two slices in each tile, memory in every third column, and RAM tiles at both sides."""
    sites = {}
    for x, y, half in product(range(1, columns + 1), range(rows), range(2)):
        has_memory = x % 3 == 0 and half == 0
        sites[f"X{2 * x}Y{y}/SLICE_X{half}Y0"] = "MEMORY_SLICE" if has_memory else "SLICE"
    for x, y in product((0, 2 * columns + 2), range(4, rows, 5)):
        sites[f"X{x}Y{y}/RAMB36_X0Y0"] = "RAM_TILE"
    return sites


def cell(kind, output, is_lut_ram=False, **inputs):
    return {"type": kind, "is_lut_ram": is_lut_ram, "inputs": inputs, "outputs": [output]}


def lut(output, *inputs):
    return cell("SLICE_LUTX", output, **{f"A{pin}": net for pin, net in enumerate(inputs, 1)})


def register(output, data, enable="always"):
    return cell("SLICE_FFX", output, D=data, CE=enable, CK="clock")


def mixture():
    cells = {"first": register("q0", "pin")}
    for n in range(60):
        cells[f"lut{n}"] = lut(f"sum{n}", f"q{n}", f"ram{n % 9}")
        cells[f"behind{n}"] = register(f"copy{n}", f"sum{n}", f"enable{n % 7}")
        cells[f"alone{n}"] = register(f"q{n + 1}", f"copy{n}", f"enable{n % 5}")
    for n in range(4):
        for port in range(4):
            output = f"ram{n}" if port == 0 else f"unused{n}.{port}"
            cells[f"small{n}/DPR{port}"] = cell("SLICE_LUTX", output, True, A1="q1", DI1=f"q{n}")
    for n, size in enumerate((18, 18, 18, 36, 36), 4):
        cells[f"large{n}"] = cell(f"RAMB{size}E1_RAMB{size}E1", f"ram{n}", DIADI0=f"sum{n}")
    return cells


def place(cells, sites, seed=1):
    return placer.place({"cells": cells, "sites": sites}, seed, lambda _: None)


def tiles_between(*bels):
    points = [tuple(map(int, re.findall(r"\d+", bel)[:2])) for bel in bels]
    return sum(abs(a[0] - b[0]) // 2 + abs(a[1] - b[1]) for a, b in pairwise(points))


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_placement_is_legal(seed):
    cells, sites = mixture(), device(4, 10)
    placed = place(cells, sites, seed)
    assert placed.keys() == cells.keys()
    assert len(set(placed.values())) == len(cells)

    in_site, ram_tiles = defaultdict(list), defaultdict(list)
    for name, bel in placed.items():
        in_site[bel.partition(".")[0]].append(name)
        if "RAMB" in bel:
            ram_tiles[bel.partition("/")[0]].append(bel)
    for site, names in in_site.items():
        enables = {cells[name]["inputs"].get("CE") for name in names} - {None}
        assert len(enables) <= 1
        if any(cells[name]["is_lut_ram"] for name in names):
            assert sites[site] == "MEMORY_SLICE"
            assert len({name.partition("/")[0] for name in names}) == 1
    for bels in ram_tiles.values():
        assert len(bels) == 1 or all(bel.endswith("RAMB18E1") for bel in bels)
    for n in range(60):
        assert placed[f"behind{n}"] == placed[f"lut{n}"].replace("6LUT", "FF")


def test_the_seed_alone_chooses_the_placement():
    first, again, other = (place(mixture(), device(4, 10), seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_mesh_is_untangled():
    side = 20
    points = list(product(range(side), repeat=2))
    cells = {}
    for x, y in points:
        cells[f"lut{x},{y}"] = lut(f"d{x},{y}", f"q{x - 1},{y}", f"q{x},{y - 1}")
        cells[f"ff{x},{y}"] = register(f"q{x},{y}", f"d{x},{y}")
    placed = place(cells, device(30, 30))
    wires = [((x, y), (x + 1, y)) for x, y in points if x + 1 < side]
    wires += [((y, x), (v, u)) for (x, y), (u, v) in wires]
    lengths = [tiles_between(*(placed[f"lut{x},{y}"] for x, y in wire)) for wire in wires]
    # With eight LUTs in a tile, the best is 0.37 tiles a wire. Chance gives 20.
    assert sum(lengths) / len(wires) < 0.6


def test_a_long_path_is_kept_shorter_than_its_side_loads_would_leave_it():
    """Each LUT of a path also feeds three registers of its own cluster, which pull it away."""
    clusters, size = 16, 24
    cells = {"start": register("path0", "pin")}
    for c in range(clusters):
        cells[f"step{c}"] = lut(f"path{c + 1}", f"path{c}", f"q{c},0", f"q{c},1", f"q{c},2")
        for n in range(size):
            others = (f"q{c},{(n + k) % size}" for k in (1, 2, 5, 7, 11))
            cells[f"lut{c},{n}"] = lut(f"d{c},{n}", *others)
            cells[f"ff{c},{n}"] = register(f"q{c},{n}", f"d{c},{n}")
    cells["end"] = register("out", f"path{clusters}")
    placed = place(cells, device(12, 12))
    # From cluster to cluster would be more than a tile for each step.
    assert tiles_between(*(placed[f"step{c}"] for c in range(clusters))) <= 6


def test_only_the_first_register_behind_a_lut_moves_with_it():
    cells = {"one": register("a", "sum"), "lut": lut("sum", "a"), "two": register("b", "sum")}
    assert [block.cells for block in blocks.blocks(cells)] == [["lut", "one"], ["two"]]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({f"lut{n}": lut(f"n{n + 1}", f"n{n}") for n in range(41)}, "41 places for LUT.*40 left"),
        ({f"ff{n}": register(f"n{n + 1}", f"n{n}", f"e{n}") for n in range(11)}, "too few slices"),
    ],
)
def test_a_design_that_does_not_fit(cells, words):
    with pytest.raises(ToolError, match=words):
        place(cells, device(1, 5))
