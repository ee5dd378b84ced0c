"""The MAYO core against the software, through the driver and the AXI ports."""

import itertools
import random
from dataclasses import replace

import pytest

import offlattice
from offlattice import catalogue, kat
from offlattice.hardware import cores, exercise, lint, measure
from offlattice.hardware.exercise import Step
from offlattice.hardware.model import Probe
from offlattice.hardware.registers import Code, Register, Result
from offlattice.hardware.simulator import Stalls

from .ports import STALLS, Event, Ports
from .samples import check, check_all, mayo_core, noise, perform

SETS = [entry.name for entry in catalogue.entries() if entry.family == "mayo"]
QUICK = [
    ("mayo1-r3", "balanced"),
    ("mayo1-r1", "small"),
    ("mayo1-r1", "fast"),
    ("mayo2-r2", "small"),
    ("mayo3-r1", "balanced"),
]
SHAKE_BLOCK = 136
SEED = bytes(range(24))
# Messages that mayo1-r3 signs after this many retries, with SEED and a randomizer of zeros.
RETRIED = {0: b"0", 1: b"9", 2: b"70"}

# Keygen, sign and verify. The targets, which for `small` at levels 3 and 5 are the paper's Table 5.
MOST_CYCLES = {
    ("mayo1-r1", "fast"): (2_900, 10_000, 3_650),
    ("mayo3-r1", "fast"): (6_000, 20_000, 7_200),
    ("mayo5-r1", "fast"): (10_500, 34_000, 11_700),
    ("mayo1-r1", "balanced"): (5_799, 31_128, 6_500),
    ("mayo1-r1", "small"): (24_000, 70_000, 30_150),
    ("mayo3-r1", "small"): (65_660, 214_751, 66_959),
    ("mayo5-r1", "small"): (118_027, 384_488, 119_603),
}


def quick_or_full(pairs):
    return [pytest.param(*pair, marks=[pytest.mark.full] * (pair not in QUICK)) for pair in pairs]


every_pair = pytest.mark.parametrize(
    ("scheme", "preset"), quick_or_full(itertools.product(SETS, ("small", "balanced", "fast")))
)


@pytest.fixture
def core():
    with Ports(mayo_core()) as ports:
        yield ports


def signing(message, scheme="mayo1", seed=SEED):
    signature = offlattice.scheme(scheme).private_key(seed).sign(message, rng=bytes)
    return Step("sign", Code.SIGN, (message,), bytes(len(seed)), (signature,))


def loading(seed=SEED):
    return Step("load", Code.LOAD_KEY, (seed,))


@every_pair
def test_known_answers(scheme, preset):
    hardware = offlattice.scheme(scheme, engine="rtl", preset=preset)
    assert list(kat.response_file(hardware, 3)) == list(
        kat.response_file(offlattice.scheme(scheme), 3)
    )


@every_pair
def test_random_stalls_from_a_random_state(scheme, preset):
    with Ports(mayo_core(scheme, preset), seed=7) as core:
        for variant, stalls in enumerate((STALLS, Stalls(output=90))):
            core.configure(stalls, driver_feeds_entropy=variant == 0)
            check_all(core, variant)


@every_pair
def test_a_wipe_keeps_its_bound(scheme, preset):
    with Ports(mayo_core(scheme, preset)) as core:
        core.disturb(Event.ZEROIZE)
        core.tick(core.core.wipe_cycles)
        assert core.finish(1) is Result.ZEROIZED


@pytest.mark.parametrize(("scheme", "preset"), quick_or_full(MOST_CYCLES))
def test_cycles(scheme, preset):
    measured = measure.simulate(mayo_core(scheme, preset))
    assert measured.passed
    for operation, most in zip(
        ("keygen", "sign", "verify"), MOST_CYCLES[scheme, preset], strict=True
    ):
        assert measured.cycles[operation] <= most, operation


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.full) for n in range(2, 26))]
)
def test_random_settings(seed):
    choose = random.Random(seed).choice
    entry = catalogue.lookup(choose(SETS))
    chosen = cores.configure(
        entry, None, {s.name: choose(s.choices) for s in cores.settings(entry)}
    )
    assert lint.warnings(chosen) == ""
    with Ports(chosen, seed=seed) as core:
        check_all(core)
        core.configure(STALLS)
        check_all(core, 1)
        for code in Code:
            if not chosen.has(code):
                assert core.run(code).result is Result.UNKNOWN_COMMAND


def test_retries(core):
    check(core, loading())
    cycles = []
    for retries, message in RETRIED.items():
        outcome = check(core, signing(message))
        assert outcome.retries == retries
        cycles.append(outcome.cycles)
    assert cycles[2] - cycles[1] == cycles[1] - cycles[0] > 0


def test_exhaustion_gives_an_error_and_no_bytes(monkeypatch):
    signer = mayo_core("mayo1", "small", operations="sign")
    parameters = {**signer.design.parameters, "MaxAttempts": 2}
    signer = replace(signer, design=replace(signer.design, parameters=parameters))
    with Ports(signer) as core:
        check(core, loading())
        core.put("COMMAND", CODE=Code.SIGN)
        core.send(RETRIED[2])
        core.push_entropy([0] * 6)
        core.tick(400_000)
        assert (core.finish(), core.beats()) == (Result.EXHAUSTED, [])
        check(core, signing(RETRIED[1]))

    monkeypatch.setattr(cores, "configure", lambda *_: signer)
    key = offlattice.scheme("mayo1", engine="rtl").private_key(SEED)
    with pytest.raises(offlattice.errors.SigningFailed):
        key.sign(RETRIED[2], rng=bytes)


@pytest.mark.parametrize(("scheme", "preset"), [("mayo1-r3", "balanced"), ("mayo3-r1", "balanced")])
def test_a_changed_bit_is_rejected(scheme, preset):
    with Ports(mayo_core(scheme, preset)) as core:
        good = exercise.steps(core.core)[3]
        cycles = check(core, good).cycles
        salt = len(good.inputs[0]) - core.core.entry.seed_bytes
        # mayo3-r1 has an odd number of elements, so the half byte before the salt is padding.
        places = [(0, 8 * salt - 1), (0, 8 * salt - 5), (0, 8 * salt), (1, 127), (1, 128)]
        for packet, data in enumerate(good.inputs):
            places += [(packet, bit) for bit in (0, 4 * len(data) + 3, 8 * len(data) - 1)]
        for packet, bit in places:
            inputs = [bytearray(data) for data in good.inputs]
            inputs[packet][bit // 8] ^= 1 << bit % 8
            bad = replace(good, inputs=tuple(map(bytes, inputs)), result=Result.REJECTED)
            assert check(core, bad).cycles == cycles


def test_every_message_length_across_three_blocks():
    scheme, preset = "mayo1-r1", "fast"
    public = offlattice.scheme(scheme).private_key(SEED).public_key().public_bytes_raw()
    with Ports(mayo_core(scheme, preset)) as core:
        check(core, loading())
        for size in range(3 * SHAKE_BLOCK + 2):
            core.configure(STALLS if size % 2 else None)
            step = signing(noise(size, size), scheme)
            check(core, step)
            check(core, Step("verify", Code.VERIFY, (*step.outputs, public, *step.inputs)))


def test_each_command_cold_and_each_pair():
    keygen, load, sign, verify, forgery = exercise.steps(mayo_core())
    commands = [keygen, replace(keygen, export=False, outputs=keygen.outputs[1:]), load, sign]
    commands += [verify, forgery]
    for seed, pair in enumerate(itertools.product(commands, repeat=2)):
        with Ports(mayo_core(), seed=seed) as core:
            if pair[0] is sign:
                check(core, replace(sign, outputs=(), result=Result.NO_KEY))
            key = None
            for step in (*pair, sign):
                if step is sign:
                    key = key or (check(core, loading()) and SEED)
                    step = signing(b"message", seed=key)
                check(core, step)
                key = {Code.KEYGEN: keygen.entropy, Code.LOAD_KEY: load.inputs[0]}.get(
                    step.code, key
                )


def test_recovers_from_every_error(core):
    keygen, load, sign, verify, _ = exercise.steps(core.core)
    signature, public, message = verify.inputs
    check(core, load)
    for inputs in (
        (signature[:-1], public, message),
        (signature + b"\0", public, message),
        (signature, public[:16], message),
        (signature, public[:-1], message),
        (signature, public + b"\0", message),
        (public, signature, message),
    ):
        check(core, replace(verify, inputs=inputs, result=Result.WRONG_LENGTH))
        check(core, verify)
        check(core, sign)

    core.write(Register.ENTROPY_TIMEOUT, 1000)
    for step in (sign, keygen):
        core.configure(Stalls(entropy=100))
        assert perform(core, step).result is Result.ENTROPY_TIMEOUT
        core.configure()
        check(core, step)

    check(core, replace(load, inputs=(SEED[:-1],), result=Result.WRONG_LENGTH))
    check(core, replace(sign, outputs=(), result=Result.NO_KEY))
    check_all(core)


@pytest.mark.parametrize(
    ("event", "result"),
    [
        (Event.ABORT, Result.ABORTED),
        (Event.ZEROIZE, Result.ZEROIZED),
        (Event.RESET, Result.DISTURBED),
    ],
)
def test_a_known_answer_follows_a_cut_at_any_cycle(core, event, result):
    keygen, load, sign, verify, _ = exercise.steps(core.core)
    check(core, load)
    lengths = {step: check(core, step).cycles for step in (sign, verify, keygen)}
    chance = random.Random(event)
    for step, cycles in [*lengths.items()] * 10:
        check(core, load)
        # The start and the end, where bytes move, are short but hold most of the states.
        edge = chance.randrange(5, 400)
        core.disturb_command(
            event, chance.choice([edge, cycles - edge, chance.randrange(5, cycles)])
        )
        assert perform(core, step).result is result
        if event is not Event.ABORT or step is keygen:
            assert perform(core, sign).result is Result.NO_KEY
            check(core, load)
        check(core, chance.choice([sign, sign, verify, keygen]))


@pytest.mark.parametrize(
    ("scheme", "preset"),
    [
        ("mayo1-r3", "small"),
        pytest.param("mayo1-r3", "fast", marks=pytest.mark.full),
        pytest.param("mayo2-r1", "balanced", marks=pytest.mark.full),
    ],
)
def test_two_keys_leave_the_same_state_after_a_wipe(scheme, preset):
    chosen = mayo_core(scheme, preset)

    def states(variant, index, delay):
        with Ports(chosen, probe=Probe.STATE) as core:
            steps = exercise.steps(chosen, variant)
            check(core, steps[1])
            if delay:
                core.disturb_command(Event.ZEROIZE, delay)
                assert perform(core, steps[index]).result is Result.ZEROIZED
                return None, core.state(), None
            cycles = check(core, steps[index]).cycles
            before = core.state()
            assert core.zeroize() is Result.OK
            return before, core.state(), cycles

    def differing(first, second):
        return sorted(name for name in first if first[name] != second[name])

    for index in (0, 2):  # key generation and signing
        first, second = states(0, index, None), states(1, index, None)
        assert any(name.endswith(".words") for name in differing(first[0], second[0]))
        assert differing(first[1], second[1]) == []
        cycles = min(first[2], second[2])
        for delay in (12, 60, random.Random(index).randrange(cycles), cycles - 2000, cycles - 30):
            assert differing(states(0, index, delay)[1], states(1, index, delay)[1]) == [], delay


def test_cycles_depend_on_no_secret(core):
    seen = {}
    for variant in range(24):
        for step, outcome in zip(
            exercise.steps(core.core, variant), check_all(core, variant), strict=True
        ):
            seen.setdefault((step.code, outcome.retries), set()).add(outcome.cycles)
    assert {len(cycles) for cycles in seen.values()} == {1}, seen
