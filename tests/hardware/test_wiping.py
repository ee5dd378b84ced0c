"""After a zeroize at any cycle, the whole simulated state is the same for two different secrets."""

import itertools
import random

import pytest

from offlattice.hardware import exercise
from offlattice.hardware.registers import Code, Result
from offlattice.hardware.simulator import Stalls

from .families import CHECKED_MAYO, CONFIRMED_MCELIECE, FAMILIES, SMALL_MAYO, SMALL_PMI, full, quick
from .inspected import Inspected
from .ports import Event
from .samples import check_all, echo_core, noise, perform, with_mistake

EVERY = 10**9
AFTERWARDS = 8  # the driver is still there for this long after a command has ended


def twins(ports):
    """Two variants of the steps that discard as much work as each other, and their cycles."""
    seen = {}
    for variant in itertools.count():
        cycles = tuple(outcome.cycles for outcome in check_all(ports, variant))
        if cycles in seen:
            return [exercise.steps(ports.core, v) for v in (seen[cycles], variant)], cycles
        seen[cycles] = variant


def moments(cycles, most):
    """Every cycle of a command, or else some of them, half of those near its start and its end."""
    everything = range(cycles + AFTERWARDS)
    if len(everything) <= most:
        return everything
    chance, edge = random.Random(cycles), min(max(most // 4, 100), len(everything))
    edges = chance.sample([*everything[:edge], *everything[-edge:]], most // 2)
    return {*edges, *chance.sample(everything, most // 2), everything[-1]}


def traces(core, most):
    """Return the variables in which some zeroize leaves a trace, and how many were tried."""
    with Inspected(core) as ports:
        both, cycles = twins(ports)
    distinct, found, tried = {}, set(), 0

    def wiped_states(ports, step, chosen):
        states = []

        def look():
            state = ports.state_if_zeroized()
            states.append(distinct.setdefault(state, state))

        outcome = ports.perform_watched(step, chosen, look)
        assert (outcome.result, outcome.outputs) == (step.result, step.outputs)
        return states

    with Inspected(core) as first, Inspected(core) as second:
        for one, other, length in zip(*both, cycles, strict=True):
            chosen = moments(length, most)
            pairs = zip(
                wiped_states(first, one, chosen), wiped_states(second, other, chosen), strict=True
            )
            for pair in set(pairs):
                found.update(first.differing(*pair))
            assert first.state() != second.state(), "the secrets do not show even without a wipe"
            tried += len(chosen)
    return found, tried


@pytest.mark.parametrize(
    ("core", "most"),
    [
        quick(CHECKED_MAYO, 12),
        quick(FAMILIES["mceliece"], 60),
        full(FAMILIES["mayo"], EVERY),
        full(FAMILIES["mceliece"], EVERY),
        full(CHECKED_MAYO, 400),
        full(SMALL_MAYO, 400),
        full(CONFIRMED_MCELIECE, 4),
        full(FAMILIES["mqq"], 10),
        full(FAMILIES["pmi"], 600),
        full(SMALL_PMI, 6),
    ],
)
def test_a_zeroize_at_any_cycle_leaves_no_trace(core, most):
    found, tried = traces(core, most)
    print(tried, "zeroizes")
    assert found == set()


@pytest.mark.parametrize(
    "core", [quick(CHECKED_MAYO), quick(FAMILIES["mceliece"]), *map(full, FAMILIES.values())]
)
def test_a_host_that_goes_on_sending_during_a_wipe_leaves_no_trace(core):
    """The test above holds the ports idle. Here they stay busy, and a reset wipes as well."""
    with Inspected(core) as ports:
        both, cycles = twins(ports)
    with Inspected(core) as first, Inspected(core) as second:
        for index, event in itertools.product(range(len(cycles)), (Event.ZEROIZE, Event.RESET)):
            for ports, steps in zip((first, second), both, strict=True):
                for step in steps[:index]:
                    if step.code in (Code.LOAD_KEY, Code.LOAD_PUBLIC_KEY):
                        perform(ports, step)
                ports.disturb_command(event, min(cycles[index] // 2, 40))
                assert perform(ports, steps[index]).result in (Result.ZEROIZED, Result.DISTURBED)
            assert first.differing(first.state(), second.state()) == []


def stalled_shell_states(core, seed, delay):
    """Before and after a wipe, with the shell's buffers full because the output is stalled."""
    with Inspected(core) as shell:
        shell.run(Code.KEYGEN, rng=lambda size: noise(size, seed))
        shell.configure(Stalls(output=100))
        shell.put("COMMAND", CODE=Code.SIGN)
        shell.send(noise(200, seed))
        shell.tick(delay)
        return shell.state(), shell.state_if_zeroized()


def test_a_stalled_shell_keeps_no_trace():
    for delay in range(2, 60):
        first, second = (stalled_shell_states(echo_core(32, 256), seed, delay) for seed in (1, 2))
        assert first[0] != second[0]
        assert first[1] == second[1]


def test_a_buffer_that_is_not_wiped_is_caught(tmp_path):
    mistake = "ol_stream_skid.sv", "if (flush)     spare_q", "if (1'b0) spare_q"
    core = with_mistake(echo_core(), tmp_path, *mistake)
    assert stalled_shell_states(core, 1, 30)[1] != stalled_shell_states(core, 2, 30)[1]


@pytest.mark.full
def test_a_sweep_that_misses_a_word_is_caught(tmp_path):
    right = "wipe_i.active || write_i"
    wrong = "wipe_i.active ? sweep[Bits-1:0] != 1 : write_i"
    core = with_mistake(FAMILIES["mceliece"], tmp_path, "ol_ram_wiped.sv", right, wrong)
    assert any(name.endswith(".words") for name in traces(core, 20)[0])
