"""The C driver and the simulator around it, on the echo core."""

import itertools
import random

import pytest

from offlattice.errors import CoreError
from offlattice.hardware.registers import Code, Result
from offlattice.hardware.simulator import Stalls

from .echoing import assert_works, echo
from .ports import Ports
from .samples import ECHO_KEY, echo_core, noise, with_mistake


def test_pieces_of_any_size_make_one_packet(shell):
    message, cut = noise(2000), random.Random(1)
    edges = sorted(cut.choices(range(2000), k=200))
    pieces = [message[a:b] for a, b in itertools.pairwise([0, *edges, 2000])]
    assert shell.run(Code.SIGN, [pieces], output_sizes=[2000]).outputs == (message,)


def test_an_error_ends_an_endless_message(shell):
    assert shell.run(Code.LOAD_KEY, [itertools.repeat(bytes(99))]).result is Result.WRONG_LENGTH


def test_the_driver_gives_up(shell):
    for stalls in (Stalls(input=100), Stalls(output=100)):
        shell.configure(stalls, patience_cycles=1000)
        assert echo(shell, noise(500)).result is Result.TIMEOUT
        assert not shell.status.BUSY
        shell.configure()
        assert_works(shell)


def test_the_driver_checks_its_buffers(shell):
    for sizes in ([], [99]):
        assert shell.run(Code.SIGN, [noise(100)], output_sizes=sizes).result is Result.WRONG_PACKETS
    assert shell.run(Code.LOAD_KEY, [ECHO_KEY, bytes(9000)]).result is Result.WRONG_PACKETS
    assert_works(shell)


@pytest.mark.parametrize("by_driver", [False, True])
@pytest.mark.parametrize("failure", [OSError, KeyboardInterrupt])
def test_a_failing_source_comes_through(shell, by_driver, failure):
    def broken(size=0):
        raise failure

    def half():
        yield noise(5000)
        broken()

    shell.configure(driver_feeds_entropy=by_driver)
    with pytest.raises(failure):
        shell.run(Code.SIGN, [half()], output_sizes=[9000])
    with pytest.raises(failure):
        shell.run(Code.KEYGEN, rng=broken)
    with pytest.raises(CoreError, match="asked for 37"):
        shell.run(Code.KEYGEN, rng=lambda _: b"few")
    assert_works(shell)


def test_an_output_of_any_length_needs_a_whole_input_or_a_size(shell):
    with pytest.raises(TypeError, match="output_sizes"):
        shell.run(Code.SIGN, [[b"in", b"pieces"]])


@pytest.mark.full
def test_the_simulator_notices_a_broken_bus_rule(tmp_path):
    mistake = "ol_stream_skid.sv", "else if (advance) data_q", "else data_q"
    with Ports(with_mistake(echo_core(), tmp_path, *mistake)) as shell:
        shell.configure(Stalls(output=50))
        with pytest.raises(CoreError, match="changed before it was taken"):
            shell.run(Code.KEYGEN, rng=noise)
