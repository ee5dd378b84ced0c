"""Each way of installing gives a package that works away from the checkout."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.full

ROOT = Path(__file__).resolve().parent.parent
MATURIN = Path(sys.executable).with_name("maturin")


def wheel(folder):
    subprocess.run([MATURIN, "build", "--release", "--locked", "-o", folder], cwd=ROOT, check=True)
    return next(folder.glob("*-abi3-*.whl"))


def sdist(folder):
    subprocess.run([MATURIN, "sdist", "-o", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.tar.gz"))


def last_commit(folder):
    return f"git+{ROOT.as_uri()}"


def names_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("source", [wheel, sdist, last_commit])
def test_setup_and_demo(source, tmp_path):
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    install = ["install", "--quiet", "-c", ROOT / "constraints.txt", source(tmp_path)]
    subprocess.run([venv / "bin/pip", *install], check=True)

    package = next(venv.glob("lib/*/site-packages/offlattice"))
    assert (package / "py.typed").is_file() and (package / "_native.pyi").is_file()
    for folder in ("rtl", "driver"):
        assert not (package / folder).is_symlink()
        assert names_under(package / folder) == names_under(ROOT / folder) != set()

    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    for command in ("setup", "demo"):
        subprocess.run(
            [venv / "bin/offlattice", command], cwd=tmp_path, env=environment, check=True
        )
