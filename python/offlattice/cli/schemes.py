"""Commands on schemes: `list`, `kat` and `bench`."""

from dataclasses import asdict
from itertools import groupby
from typing import Annotated

import typer

from offlattice import api, catalogue, kat
from offlattice.cli.options import (
    EngineOption,
    JsonOption,
    PresetOption,
    SchemeArgument,
    SetOption,
    engine_options,
)
from offlattice.cli.report import print_json, print_table, progress, result_stream

_LIST_FIELDS = ("name", "kind", "status", "public_key_bytes", "private_key_bytes")


def list_schemes(as_json: JsonOption = False) -> None:
    """Show every scheme, with its status and key sizes in bytes."""
    entries = catalogue.entries()
    if as_json:
        fields = (
            *_LIST_FIELDS,
            "signature_bytes",
            "ciphertext_bytes",
            "plaintext_bytes",
            "reason",
            "aliases",
        )
        print_json([{field: getattr(entry, field) for field in fields} for entry in entries])
        return
    print_table(
        ("name", "kind", "status", "public key", "private key", "also called"),
        [(*(getattr(e, field) for field in _LIST_FIELDS), ", ".join(e.aliases)) for e in entries],
        align="<<<>><",
    )
    print()
    for reason, group in groupby(entries, key=lambda entry: entry.reason):
        first, *rest = group
        print(f"{first.name} to {rest[-1].name}:" if rest else f"{first.name}:", reason)


def known_answers(
    name: SchemeArgument,
    count: Annotated[
        int, typer.Option(min=1, metavar="N", help="The number of records.")
    ] = kat.RECORDS,
    engine: EngineOption = "cpu",
    preset: PresetOption = None,
    changes: SetOption = None,
) -> None:
    """Print the NIST known-answer file (.rsp)."""
    scheme = api.scheme(name, **engine_options(engine, preset, changes, insecure=True))
    records, stream = kat.response_file(scheme, count), result_stream()
    # On a terminal the records show the progress themselves.
    stream.writelines(records if stream.isatty() else progress(records, "Records", count))


def benchmark(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SCHEME",
            autocompletion=catalogue.names,
            help="By default, all listed but the pc sets.",
        ),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, max=3600, metavar="S", help="How long to time each operation.")
    ] = 0.2,
    as_json: JsonOption = False,
) -> None:
    """Time the software, on one thread. A message has 32 bytes."""
    from offlattice import bench  # slow to import

    entries = [catalogue.lookup(name) for name in names] if names else bench.usual_schemes()
    timings = [
        timing
        for entry in progress(entries, "Timing", len(entries))
        for timing in bench.measure(entry.name, seconds)
    ]
    if as_json:
        print_json([asdict(timing) for timing in timings])
        return
    rows = [
        (t.scheme, t.operation, t.backend, *map(_microseconds, (t.q1_ns, t.median_ns, t.q3_ns)))
        for t in timings
    ]
    print_table(("scheme", "operation", "back end", "q1 us", "median us", "q3 us"), rows, "<<<>>>")


def _microseconds(nanoseconds: int) -> str:
    return f"{nanoseconds / 1000:,.1f}"


def register(app: typer.Typer) -> None:
    """Add these commands."""
    app.command("list")(list_schemes)
    app.command("kat")(known_answers)
    app.command("bench")(benchmark)
