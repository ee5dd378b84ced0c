"""Lays a netlist out for gates.c, and works its ports."""

import ctypes
import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ctypes import POINTER, c_uint8, c_uint32, c_uint64
from pathlib import Path
from typing import Any

from offlattice.errors import ToolError
from offlattice.hardware.measure.synthesis import compiled
from offlattice.hardware.measure.synthesis.liberty import syntax
from offlattice.hardware.measure.synthesis.liberty.library import Cell
from offlattice.hardware.measure.synthesis.liberty.netlist import TRUE, Gate, Memory, Netlist, bus

_SOURCE = Path(__file__).with_name("gates.c")
_MOST_INPUTS = 6
_RAM_BUSES = ("write_addr_i", "write_data_i", "read_addr_i", "read_data_o")


class _Step(ctypes.Structure):
    _fields_ = (
        ("table", c_uint64),
        ("inputs", c_uint32 * _MOST_INPUTS),
        ("output", c_uint32),
        ("ram", c_uint32),
    )


class _Ram(ctypes.Structure):
    _fields_ = (
        *((name, c_uint32) for name in ("width", "addr_bits", "read_latency", "write", "read")),
        *((name, POINTER(c_uint32)) for name in _RAM_BUSES),
        ("words", POINTER(c_uint8)),
        ("accesses", c_uint64),
    )


class _Netlist(ctypes.Structure):
    _fields_ = (
        ("values", POINTER(c_uint8)),
        ("toggles", POINTER(c_uint64)),
        ("logic", POINTER(_Step)),
        ("registers", POINTER(_Step)),
        ("next_states", POINTER(c_uint8)),
        ("rams", POINTER(_Ram)),
        *((name, c_uint32) for name in ("logic_count", "register_count", "ram_count")),
    )


class Simulator:
    """A netlist whose nets and RAMs all start at zero."""

    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self._kernel = compiled.library([_SOURCE])
        self._numbers: dict[str, int] = defaultdict(lambda: len(self._numbers))
        self._numbers["$false"] = 0
        self._ports: dict[str, Any] = {}
        logic = [step for register in netlist.registers for step in self._outputs(register)]
        for item in netlist.logic:
            if isinstance(item, Memory):
                logic.append(_Step(ram=netlist.memories.index(item) + 1))
            else:
                logic += self._outputs(item)
        registers = list(map(self._next_state, netlist.registers))
        self._rams = _array(_Ram, list(map(self._ram, netlist.memories)))
        self._nets([TRUE, *netlist.inputs.values(), *netlist.outputs.values()])

        self._values = (c_uint8 * len(self._numbers))()
        self._values[self._numbers[TRUE]] = 1
        self._toggles = (c_uint64 * len(self._numbers))()
        arrays = (_array(_Step, logic), _array(_Step, registers), (c_uint8 * len(registers))())
        counts = (len(logic), len(registers), len(self._rams))
        self._state = ctypes.pointer(
            _Netlist(self._values, self._toggles, *arrays, self._rams, *counts)
        )

    def drive(self, **ports: int) -> None:
        """Set inputs."""
        for port, value in ports.items():
            nets = self._port(port)
            data = value.to_bytes(len(nets) // 8 + 1, "little")
            self._kernel.set_port(self._state, nets, len(nets), data)

    def __getitem__(self, port: str) -> int:
        return sum(self._values[net] << bit for bit, net in enumerate(self._port(port)))

    def settle(self) -> None:
        """Let the logic follow the inputs and the registers."""
        self._kernel.settle(self._state)

    def clock(self) -> None:
        """Give a rising edge. The logic follows it at the next `settle`."""
        self._kernel.clock_edge(self._state)

    def take_counts(self) -> tuple[dict[str, int], list[int]]:
        """Return each net's toggles and each RAM's accesses since the last call."""
        toggles = {net: self._toggles[number] for net, number in self._numbers.items()}
        accesses = [ram.accesses for ram in self._rams]
        ctypes.memset(self._toggles, 0, ctypes.sizeof(self._toggles))
        for ram in self._rams:
            ram.accesses = 0
        return toggles, accesses

    def _port(self, name: str) -> Any:
        if name not in self._ports:
            netlist = self._netlist
            self._ports[name] = self._nets(bus(netlist.inputs, name) or bus(netlist.outputs, name))
        return self._ports[name]

    def _nets(self, names: Sequence[str]) -> Any:
        return _array(c_uint32, [self._numbers[name] for name in names])

    def _outputs(self, gate: Gate) -> Iterator[_Step]:
        for pin in gate.cell.outputs:
            if pin in gate.nets:
                yield self._step(gate, gate.cell.pins[pin].function, gate.nets[pin])

    def _next_state(self, register: Gate) -> _Step:
        assert register.cell.register
        return self._step(
            register, register.cell.register.attributes["next_state"], _state(register)
        )

    def _step(self, gate: Gate, function: str, output: str) -> _Step:
        nets = [gate.nets.get(pin, "$false") for pin in gate.cell.inputs]
        nets += [_state(gate)] if gate.cell.register else []
        inputs = tuple(self._numbers[net] for net in nets)
        return _Step(_table(gate.cell, function), inputs, self._numbers[output])

    def _ram(self, memory: Memory) -> _Ram:
        width, addr_bits = memory.ram.width, len(memory.bus("read_addr_i"))
        enables = (self._numbers[memory.nets[port]] for port in ("write_i", "read_i"))
        buses = (self._nets(memory.bus(port)) for port in _RAM_BUSES)
        words = (c_uint8 * (width * (2**addr_bits + 1)))()
        return _Ram(width, addr_bits, memory.ram.read_latency, *enables, *buses, words)


def _state(register: Gate) -> str:
    return f"{register.name} state"  # no net of BLIF has a space


@functools.cache
def _table(cell: Cell, function: str) -> int:
    """Return a function's truth table over the cell's inputs, and then its state."""
    states = [name.strip() for name in cell.register.name.split(",")] if cell.register else []
    pins = [*cell.inputs, *states]
    if len(pins) - bool(states) > _MOST_INPUTS:
        raise ToolError(f"{cell.name} has too many inputs to simulate; leave that cell out")
    table = syntax.truth_table(function, pins)
    if not states:
        return table
    # The second state variable is always the first one's inverse.
    rows = 1 << len(cell.inputs)
    while_low, while_high = (table >> rows * block & (1 << rows) - 1 for block in (0b10, 0b01))
    return while_low | while_high << rows


def _array(kind: Any, items: Sequence[Any]) -> Any:
    return (kind * len(items))(*items)
