"""Reading and writing the user's files so that nothing is lost."""

import errno
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from offlattice.errors import FileError

_NO_HARD_LINKS = {errno.EPERM, errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOSYS}
_MENDS = {
    errno.ENOENT: "check the path",
    errno.ENOTDIR: "check the path",
    errno.EISDIR: "name a file",
    errno.EACCES: "check the permissions",
    errno.ENOSPC: "free some space",
    errno.EDQUOT: "free some space",
}


@dataclass(frozen=True)
class Output:
    """A file to write. Only its owner can read a secret one."""

    path: Path
    data: bytes = field(repr=False)
    secret: bool = False


def describe(error: OSError) -> str:
    """Give the cause of a system error, and its mend where there is a usual one."""
    cause = error.strerror or str(error)
    cause = cause[:1].lower() + cause[1:]
    return f"{cause}; {_MENDS[error.errno]}" if error.errno in _MENDS else cause


@contextmanager
def reporting(action: str, path: Path | str) -> Iterator[None]:
    """Turn a system error into a `FileError` that says `cannot ACTION PATH` and why."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {action} {path}: {describe(error)}") from error


def read(path: Path, limit: int) -> bytes:
    """Read a file, but at most `limit` + 1 bytes, which shows that it is too long."""
    with reporting("read", path), path.open("rb") as file:
        return file.read(limit + 1)


def check_outputs(paths: Sequence[Path], *, force: bool, inputs: Iterable[Path] = ()) -> None:
    """Refuse what `write` would refuse, so that a command can stop before its long work."""
    sources = [source for source in inputs if os.path.exists(source)]
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise FileError(f"{' and '.join(map(str, paths))} name one file; choose different names")
    for path in paths:
        with reporting("write", path):
            if path.exists():
                if any(path.samefile(source) for source in sources):
                    raise FileError(f"{path} is an input of this command; choose another output")
                if not path.is_file():
                    raise FileError(f"{path} is not a regular file; choose another output")
            elif not path.parent.is_dir():
                raise FileError(f"cannot write {path}: there is no folder {path.parent}; create it")
            if os.path.lexists(path) and not force:
                raise _exists(path)


def check_folder(path: Path) -> None:
    """Refuse a name for a folder that something else has taken."""
    with reporting("write", path):
        if os.path.lexists(path) and not path.is_dir():
            raise FileError(f"{path} exists and is not a folder; choose another name")


def write(*outputs: Output, force: bool = False, inputs: Iterable[Path] = ()) -> None:
    """Write all of the files whole, or leave everything as it was.

    An existing file is replaced only with `force`, and one of `inputs` never.
    """
    check_outputs([output.path for output in outputs], force=force, inputs=inputs)
    with ExitStack() as cleanup:
        staged = []
        for output in outputs:
            target = Path(os.path.realpath(output.path))
            draft = _sibling(target, "new")
            cleanup.callback(_remove, draft)
            with reporting("write", output.path):
                _write_new(draft, output)
            staged.append((output.path, draft, target))

        backups = []
        with ExitStack() as undo:
            for path, draft, target in staged:
                with reporting("write", path):
                    if force and target.exists():
                        backups.append(_sibling(target, "old"))
                        _back_up(target, backups[-1])
                        undo.callback(_restore, backups[-1], target)
                        os.replace(draft, target)
                    else:
                        _publish(draft, target, path)
                        undo.callback(_remove, target)
            undo.pop_all()
        for backup in backups:
            _remove(backup)


def _exists(path: Path) -> FileError:
    return FileError(f"{path} already exists; choose another name, or replace it with --force")


def _sibling(target: Path, suffix: str) -> Path:
    return target.with_name(f".offlattice-{os.urandom(8).hex()}.{suffix}")


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _write_new(path: Path, output: Output) -> None:
    mode = 0o600 if output.secret else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(output.data)
        file.flush()
        os.fsync(file.fileno())


def _link(source: Path, name: Path) -> bool:
    """Give a file a second name. False on file systems that cannot, such as FAT."""
    try:
        os.link(source, name)
    except OSError as error:
        if error.errno not in _NO_HARD_LINKS:
            raise
        return False
    return True


def _back_up(target: Path, backup: Path) -> None:
    if not _link(target, backup):
        os.rename(target, backup)


def _restore(backup: Path, target: Path) -> None:
    os.replace(backup, target)
    _remove(backup)  # renaming does nothing if both still name the same file


def _publish(draft: Path, target: Path, shown: Path) -> None:
    """Put a draft in place, unless a file has appeared there since the check."""
    try:
        if not _link(draft, target):
            target.touch(exist_ok=False)
            os.replace(draft, target)
    except FileExistsError:
        raise _exists(shown) from None
