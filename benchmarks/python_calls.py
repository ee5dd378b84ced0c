"""What calling from Python costs, and how verification scales over two threads.

Each figure is the median over many short rounds that alternate between the two things compared,
since the speed of a shared machine drifts.
"""

import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import offlattice
from offlattice import _native
from offlattice.bench import MESSAGE

SCHEME = "mayo1-r3"
RANDOMIZER = bytes(24)

Loop = Callable[[int], object]


def seconds(loop: Loop, calls: int) -> float:
    start = time.perf_counter()
    loop(calls)
    return time.perf_counter() - start


def report_overhead(operation: str, from_python: Loop, from_rust: Loop) -> None:
    calls = 50
    rounds = [(seconds(from_python, calls), seconds(from_rust, calls)) for _ in range(400)]
    base = statistics.median(rust for _, rust in rounds) / calls * 1e6
    added = statistics.median(python - rust for python, rust in rounds) / calls * 1e6
    print(f"{operation}: {base:.2f} us in Rust; Python adds {added:.2f} us (target: under 2)")


def report_threads(from_python: Loop, from_rust: Loop) -> None:
    """The loop in Rust shows what the machine allows: less than 2x if a core is busy."""
    calls = 2000
    with ThreadPoolExecutor(2) as pool:

        def gain(loop: Loop) -> float:
            alone = seconds(loop, calls)
            return alone / seconds(lambda total: list(pool.map(loop, [total // 2] * 2)), calls)

        rounds = [(gain(from_python), gain(from_rust)) for _ in range(25)]
    python, rust = map(statistics.median, zip(*rounds, strict=True))
    print(f"verify on two threads: {rust:.2f}x in Rust; {python:.2f}x from Python (target: 1.8x)")


def main() -> None:
    key = offlattice.scheme(SCHEME).from_seed(bytes(24))  # the same attempts in every run
    public, signature = key.public_key(), key.sign(MESSAGE)
    signer = _native.MayoSigner(SCHEME, key.private_bytes_raw())
    verifier = _native.MayoVerifier(SCHEME, public.public_bytes_raw())

    def rng(_size: int) -> bytes:
        return RANDOMIZER

    def sign(calls: int) -> None:
        for _ in range(calls):
            key.sign(MESSAGE, rng=rng)

    def verify(calls: int) -> None:
        for _ in range(calls):
            public.verify(signature, MESSAGE)

    def verify_in_rust(calls: int) -> None:
        verifier.repeat(calls, signature, MESSAGE)

    print(f"{SCHEME}, expanded keys, back end {_native.backend()}")
    report_overhead("sign", sign, lambda calls: signer.repeat(calls, MESSAGE, RANDOMIZER))
    report_overhead("verify", verify, verify_in_rust)
    report_threads(verify, verify_in_rust)


if __name__ == "__main__":
    main()
