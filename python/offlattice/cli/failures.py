"""The one place where a failure becomes a line on standard error and an exit status."""

import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import typer
from typer.core import TyperGroup

from offlattice import files
from offlattice.cli.report import remark
from offlattice.errors import Error, InputError, ToolError

# What a shell reports for a program that SIGINT or SIGPIPE has ended.
INTERRUPTED = 130
PIPE_CLOSED = 141


class Commands(TyperGroup):
    """Keeps Typer from giving a closed pipe status 1, which here means a failed check."""

    def make_context(self, *args: Any, **kwargs: Any) -> Any:
        with _exit_on_closed_pipe():
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: Any) -> Any:
        with _exit_on_closed_pipe():
            return super().invoke(ctx)


@contextmanager
def _exit_on_closed_pipe() -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise typer.Exit(PIPE_CLOSED) from None


def run(app: typer.Typer, arguments: Sequence[str]) -> int:
    """Run one command line and return its exit status."""
    if sys.stderr is None:  # closed, and `print` would put our remarks among the results
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # file names need not be text
    try:
        status = app(arguments, prog_name="offlattice", standalone_mode=False) or 0
        print(end="", flush=True)
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    except BrokenPipeError:
        status = PIPE_CLOSED
    except Exception as error:
        if os.environ.get("OFFLATTICE_TRACEBACK"):
            raise
        status, line = _explain(error)
        with suppress(OSError):
            remark(line)
    if status == INTERRUPTED:
        remark("interrupted")
    _drop_unwritable_output()
    return status


def _explain(error: Exception) -> tuple[int, str]:
    match error:
        case Error():
            return error.exit_status, str(error)
        case typer.TyperException():
            command = getattr(getattr(error, "ctx", None), "command_path", "offlattice")
            cause = " ".join(error.format_message().split()).removesuffix(".")
            return InputError.exit_status, f"{cause}; see `{command} --help`"
        case OSError():
            subject = f"{error.filename}: " if error.filename else ""
            return InputError.exit_status, subject + files.describe(error)
        case MemoryError():
            return ToolError.exit_status, "out of memory; close other programs and try again"
        case _:
            return ToolError.exit_status, (
                f"internal error ({error!r}); please report it, with the output under "
                "OFFLATTICE_TRACEBACK=1"
            )


def _drop_unwritable_output() -> None:
    """Python would otherwise try again as it exits, complain, and change the status."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
