"""A core on a board. The shipped C driver runs each command, on the bus of bus.c."""

import ctypes
import hashlib
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from ctypes import POINTER, c_size_t, c_uint32, c_void_p
from functools import cache
from pathlib import Path
from typing import Any

from offlattice import files
from offlattice.engine import Rng
from offlattice.errors import CoreError, Error, InvalidKey, ToolError
from offlattice.hardware import tools
from offlattice.hardware.design import DRIVER, Core
from offlattice.hardware.registers import EXPORT, Code, Register, Result
from offlattice.hardware.serial.link import Link, Operation
from offlattice.hardware.simulator import Outcome
from offlattice.hardware.system import key_digest

_PIECE, _RANDOM = 4, 5
_SOURCES = (
    *(DRIVER / name for name in ("ol_registers.h", "ol_driver.h", "ol_adapter.h", "ol_driver.c")),
    Path(__file__).with_name("bus.c"),
)


class _Question(ctypes.Structure):
    _fields_ = (
        ("kind", c_uint32),
        ("where", c_uint32),
        ("size", c_size_t),
        ("data", c_void_p),
        ("answered", c_uint32),
    )


class _Output(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("capacity", c_size_t), ("size", c_size_t))


_Answer = ctypes.CFUNCTYPE(None, POINTER(_Question))


class BoardDevice:
    """One thread may use it at a time. When it is dropped, or Python ends, the board is wiped."""

    def __init__(self, core: Core, link: Link) -> None:
        self._core = core
        self._link = link
        result = _drive(link, "board_open", c_uint32(core.scheme_id))
        if result is not Result.OK:
            raise CoreError(
                f"the core on {link.port} is not ready ({result.name}); reset the board"
            )
        weakref.finalize(self, _leave, link)

    def run(
        self,
        code: int,
        inputs: Sequence[bytes | Iterable[bytes]] = (),
        *,
        rng: Rng | None = None,
        export: bool = False,
    ) -> Outcome:
        """Run a command, as `Simulator.run` does. Its cycles include every wait for the line."""
        if code == Code.LOAD_PUBLIC_KEY and (built_in := self._link.description.key_digest):
            if key_digest(_whole(inputs[0])) != built_in:
                raise InvalidKey(f"another public key is built into the board on {self._link.port}")
            return Outcome(Result.OK, (), cycles=0, retries=0)
        command = next(each for each in self._core.design.commands if each.code == code)
        packets = (command.exported if export else None, *command.outputs)
        if any(packet and packet.size is None for packet in packets):
            inputs = list(map(_whole, inputs))
        free = sum(len(each) for each in inputs if isinstance(each, bytes))
        buffers = [ctypes.create_string_buffer(p.size or free) for p in packets if p]
        outputs = (_Output * len(buffers))(*(_Output(ctypes.addressof(b), len(b)) for b in buffers))
        pieces = [iter([each] if isinstance(each, bytes) else each) for each in inputs]

        arguments = (code | EXPORT * export, len(pieces), outputs, len(outputs))
        result = _drive(self._link, "board_run", *arguments, pieces=pieces, rng=rng)
        received = (b.raw[: output.size] for b, output in zip(buffers, outputs, strict=True))
        return Outcome(
            result,
            tuple(received) if result is Result.OK else (),
            cycles=self._read(Register.CYCLES),
            retries=self._read(Register.RETRIES),
        )

    def _read(self, offset: int) -> int:
        return int.from_bytes(self._link.request(Operation.READ, offset, 1)[1], "little")


def _whole(packet: bytes | Iterable[bytes]) -> bytes:
    return packet if isinstance(packet, bytes) else b"".join(packet)


def _leave(link: Link) -> None:
    with suppress(Error):
        _drive(link, "board_zeroize")
        link.open()
    link.close()


def _drive(
    link: Link,
    function: str,
    *arguments: object,
    pieces: Sequence[Iterator[bytes]] = (),
    rng: Rng | None = None,
) -> Result:
    """Call a function of bus.c, answer its questions, and raise the first thing that went wrong."""

    def answer(question: _Question) -> tuple[int, bytes]:
        if question.kind == _PIECE:
            piece = next(filter(None, pieces[question.where]), b"")
            return len(piece), piece
        if question.kind == _RANDOM:
            data = bytes(rng(question.size)) if rng else b""
            if len(data) != question.size:
                raise CoreError(f"the core asked for {question.size} random bytes, not {len(data)}")
            return len(data), data
        writes = question.kind == Operation.WRITE
        words = ctypes.string_at(question.data, question.size) if writes else b""
        done, data = link.request(question.kind, question.where, question.size // 4, words)
        return 4 * done if writes else len(data), data

    failures: list[BaseException] = []
    server = _serve(answer, failures.append)
    next(server)
    result = getattr(_library(), function)(_Answer(server.send), *arguments)
    if failures:
        raise failures[0]
    return Result(result)


def _serve(
    answer: Callable[[_Question], tuple[int, bytes]], fail: Callable[[BaseException], None]
) -> Generator[None, Any, None]:
    """Keep exceptions out of the C code. A generator is inside its `try` even as a Ctrl-C comes."""
    alive: dict[tuple[int, int], bytes] = {}  # C reads an answer until it asks the same again
    while True:
        try:
            while True:
                question = (yield).contents
                question.size, data = answer(question)
                alive[question.kind, question.where] = data
                question.data = ctypes.cast(ctypes.c_char_p(data), c_void_p)
                question.answered = True
        except GeneratorExit:
            return
        except BaseException as error:
            fail(error)


@cache
def _library() -> ctypes.CDLL:
    texts = {path.name: path.read_text() for path in _SOURCES}
    digest = hashlib.sha256(repr(texts).encode()).hexdigest()[:20]
    library = tools.cache_folder("models") / f"serial-{digest}.so"

    def build(folder: Path) -> Path:
        for name, text in texts.items():
            (folder / name).write_text(text)
        flags = ["-shared", "-fPIC", "-O1", "-std=c99", "-o", "serial.so"]
        units = ["-x", "c", "ol_driver.c", "-x", "c", "bus.c"]
        tools.run(tools.compiler(), [*flags, *units], folder)
        return folder / "serial.so"

    with files.reporting("build the driver in", library.parent):
        tools.made_once(library, build)
    try:
        return ctypes.CDLL(str(library))
    except OSError as error:
        raise ToolError(f"cannot load the driver ({error}); delete it and try again") from error
