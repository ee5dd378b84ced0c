"""Verifies forgeries through the C driver while one bit of the core or the shell is flipped."""

import ctypes
import hashlib
import re
from collections import Counter, defaultdict
from ctypes import POINTER, c_bool, c_char_p, c_size_t, c_uint8, c_uint32, c_void_p
from functools import cache
from pathlib import Path
from typing import NamedTuple

from offlattice.hardware import cache as stored
from offlattice.hardware import tools
from offlattice.hardware.families.design import DRIVER
from offlattice.hardware.families.registers import Code, Result
from offlattice.hardware.generate import exercise

from .inspected import Inspected
from .samples import check, flipped, noise

WORD_BITS = 64
# A flip in any other control register must raise the alert, so a new one cannot be overlooked.
_UNGUARDED = re.compile(
    "|".join(
        [
            # The bus's handshake, and the parts of the shell that no verdict passes through
            r"^u_port\.",
            r"^u_shell\.(u_counters|u_entropy|u_output|gen_key_port)\.",
            r"u_registers\.(irq_|entropy_timeout_q|phase_select_q)",
            # What is checked only once it is used
            r"u_registers\.(message_bytes_q|size_parity_q)|u_skid\..*spare_(q|parity_q)",
            r"gen_compact\.u_state\.(gen_lane|unread_q|written_q)",
            # What only signing and key generation use
            r"\.(gen_signer|gen_factor|gen_vinegar_check|u_output|u_feed|u_checked\.(\w+\.)?u_hash)\.",
            r"u_sequencer\.u_(a|eliminate|assemble|publish)\.",
            r"\.(u_hash\.u_masked|u_product\.u_refresh|u_factor)\.",
            # A generator of masks that stops raises the alert, and no verdict depends on its bits
            r"\.u_generator\.",
            # Narrow data: parts of the signature, of the key and of AES
            r"\.(vector_row_o|oil_row_o|factors_q|kept_q|rcon_q)$",
            r"u_aes\.gen_round\[",
        ]
    )
)
MESSAGE_PATH = re.compile(r"^u_shell\.u_input\.|\.u_mover\.")
_STOPPED, _ALERT = 0x7F, 0x80


class Forgery(NamedTuple):
    name: str
    code: Code
    inputs: tuple[bytes, ...]
    by_length: bool = False


class Ending(NamedTuple):
    result: Result | None  # None if the run was stopped at the alert
    alert: bool


class _Region(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))


_Find = ctypes.CFUNCTYPE(c_void_p, c_char_p)


class _Model(ctypes.Structure):
    _fields_ = (("handle", c_void_p), ("eval", c_void_p), ("find", _Find))


_SIGNATURES = {
    "create": (c_void_p, POINTER(_Model), c_size_t, c_uint32, POINTER(_Region), c_size_t),
    "destroy": (None, c_void_p),
    "record": (c_uint8, c_void_p, c_uint32, c_bool, POINTER(_Region), c_size_t, POINTER(c_uint32)),
    "flip": (None, c_void_p, c_void_p, c_uint8, POINTER(c_uint32), c_size_t, c_bool, c_char_p),
}


@cache
def _library():
    source = Path(__file__).with_suffix(".cpp")

    def build(folder):
        files = [source, "-x", "c", DRIVER / "ol_driver.c"]
        flags = ["-O2", "-shared", "-fPIC", "-fvisibility=hidden", f"-I{DRIVER}"]
        tools.run(tools.compiler(), [*flags, *files, "-o", "flips.so"], folder)
        return folder / "flips.so"

    key = stored.key([path.read_text() for path in (source, *sorted(DRIVER.glob("ol_*")))])
    library = ctypes.CDLL(str(stored.made_once(stored.folder("models") / f"flips-{key}.so", build)))
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, f"campaign_{name}")
        function.restype, function.argtypes = result, arguments
    return library


@cache
def _ending(code):
    result = code & ~_ALERT
    return Ending(None if result == _STOPPED else Result(result), bool(code & _ALERT))


def is_ram(name):
    return name.endswith(".u_storage.words")


def is_control(name, bits):
    """Any register narrower than the core's word counts as control, whatever it holds."""
    return bits < WORD_BITS and not is_ram(name)


def is_guarded(core, name, bits):
    """Whether any flip of this register must raise the alert, at any time."""
    holds_message = MESSAGE_PATH.search(name) and not is_ram(name)
    never_runs = core.design.parameters["Folded"] and ".u_products." in name
    return (is_control(name, bits) or holds_message) and not (_UNGUARDED.search(name) or never_runs)


def kind(name):
    """What the copies of a register in lanes, rounds and units have in common."""
    return re.sub(r"\[\d+\]", "", name)


class Campaign:
    """A core that has just accepted a good signature, so that its digest and verdict linger."""

    def __init__(self, core):
        self.ports = Inspected(core)
        self.good = next(step for step in exercise.bus_steps(core) if step.code == Code.VERIFY)
        check(self.ports, self.good)
        self.ports.stop_asserting()
        self.registers = self.ports.registers()
        self.cycles = 0

        def find(port):
            variable = self.ports.variables.get(f"TOP.TOP.{port.decode()}")
            return variable and variable.address

        state = [_Region(variable.address, variable.size) for variable in self.registers.values()]
        self._handle = _library().campaign_create(
            _Model(*self.ports.evaluator(), _Find(find)),
            self.ports.beat_bytes,
            core.scheme_id,
            (_Region * len(state))(*state),
            len(state),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        _library().campaign_destroy(self._handle)
        self.ports.close()

    def forgeries(self):
        """Each has the good signature's key. The other message differs from its own in bit 0."""
        signature, key, message = self.good.inputs
        return [
            Forgery("random", Code.VERIFY, (noise(len(signature)), key, message)),
            Forgery("zeros", Code.VERIFY, (bytes(len(signature)), key, message)),
            Forgery("another message", Code.VERIFY, (signature, key, flipped(message, 0))),
        ]

    def other_ways(self):
        """A forged digest, and a forgery that is framed by length, if the core takes them."""
        core, found = self.ports.core, []
        signature, key, message = self.good.inputs
        if core.has(Code.VERIFY_DIGEST):
            digest = flipped(hashlib.shake_256(message).digest(core.entry.digest_bytes), 0)
            found.append(Forgery("another digest", Code.VERIFY_DIGEST, (signature, key, digest)))
        if core.design.by_length:
            # A size of one byte less would make it the message that was signed.
            longer = (signature, key, message + b"!")
            found.append(Forgery("a longer message", Code.VERIFY, longer, by_length=True))
        return found

    def aim(self, forgery):
        """Choose the command for the flips that follow, and return how it ends without one."""
        self._packets = [ctypes.create_string_buffer(p, len(p)) for p in forgery.inputs]
        packets = [_Region(ctypes.addressof(packet), len(packet)) for packet in self._packets]
        cycles = c_uint32()
        ending = _library().campaign_record(
            self._handle,
            forgery.code,
            forgery.by_length,
            (_Region * len(packets))(*packets),
            len(packets),
            cycles,
        )
        self.cycles = cycles.value
        return _ending(ending)

    def flip(self, name, bit, cycles, *, stops_at_alert=True):
        """Run the command once for each of the cycles, counted from the call of the driver."""
        address, mask = self.registers[name].place(bit)
        endings = ctypes.create_string_buffer(len(cycles))
        moments = (c_uint32 * len(cycles))(*cycles)
        arguments = (address, mask, moments, len(cycles), stops_at_alert, endings)
        _library().campaign_flip(self._handle, *arguments)
        return [_ending(code) for code in endings.raw]

    def run(self, forgery, flips):
        """Count how a forgery ends for each register. `flips(cycles)` yields what `flip` takes."""
        assert self.aim(forgery) == Ending(Result.REJECTED, alert=False)
        endings = defaultdict(Counter)
        for name, bit, cycles in flips(self.cycles):
            endings[name].update(self.flip(name, bit, cycles))
        return endings
