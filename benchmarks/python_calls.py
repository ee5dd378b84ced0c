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


def report_threads(loop: Loop) -> None:
    calls = 2000
    with ThreadPoolExecutor(2) as pool:

        def shared(total: int) -> None:
            list(pool.map(loop, [total // 2] * 2))

        gain = statistics.median(seconds(loop, calls) / seconds(shared, calls) for _ in range(40))
    print(f"verify: two threads are {gain:.2f}x as fast as one (target: 1.8x)")


def main() -> None:
    key = offlattice.scheme(SCHEME).generate()
    public, signature = key.public_key(), key.sign(MESSAGE)
    signer = _native.MayoSigner(SCHEME, key.private_bytes_raw())
    verifier = _native.MayoVerifier(SCHEME, public.public_bytes_raw())

    def rng(_size: int) -> bytes:
        return RANDOMIZER  # so that both sides make the same attempts

    def sign(calls: int) -> None:
        for _ in range(calls):
            key.sign(MESSAGE, rng=rng)

    def verify(calls: int) -> None:
        for _ in range(calls):
            public.verify(signature, MESSAGE)

    print(f"{SCHEME}, expanded keys, back end {_native.backend()}")
    report_overhead("sign", sign, lambda calls: signer.repeat(calls, MESSAGE, RANDOMIZER))
    report_overhead("verify", verify, lambda calls: verifier.repeat(calls, signature, MESSAGE))
    report_threads(verify)


if __name__ == "__main__":
    main()
