"""The scripts that nextpnr runs in its own Python, where `ctx` is the design and the device."""

# Runs in place of the usual flow, and lists what there is to place, and where.
DESCRIBE = """
import json

ctx.pack()
cells = {}
for name, cell in ctx.cells:
    wired = [(pin, port) for pin, port in cell.ports if port.net]
    cells[name] = {
        "type": cell.type,
        "is_lut_ram": "X_LUT_AS_DRAM" in cell.attrs,
        "inputs": {pin: port.net.name for pin, port in wired if port.type == PORT_IN},
        "outputs": [port.net.name for _, port in wired if port.type == PORT_OUT],
    }
sites = {}
for bel in ctx.getBels():
    site, _, part = bel.partition(".")
    if part == "A6LUT":
        sites[site] = "MEMORY_SLICE" if ctx.getBelPinWire(bel, "DI1") else "SLICE"
    elif part == "RAMB36E1":
        sites[site] = "RAM_TILE"
with open("packed.json", "w") as file:
    json.dump({"cells": cells, "sites": sites}, file)
"""

# Runs before nextpnr's placer, which then has only the pins and clock buffers left to place.
APPLY = """
import json

with open("placement.json") as file:
    for name, bel in json.load(file).items():
        ctx.cells[name].setAttr("BEL", bel)
"""
