"""A generated folder, which the manual describes and which has a page of its own."""

import pytest

from offlattice.cli import main


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """Its files start with `name`, where the manual writes NAME."""
    folder = tmp_path_factory.mktemp("generated")
    request = ["generate", "mayo1", "--preset", "small", "--board", "arty-a7", "--name", "name"]
    assert main([*request, "-o", str(folder), "--force"]) == 0
    return folder
