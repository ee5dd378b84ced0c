"""Fixtures of the hardware tests."""

import pytest

from offlattice.hardware.registers import Code, Result

from .echoing import WIDTHS
from .ports import Ports
from .samples import ECHO_KEY, echo_core


@pytest.fixture(params=WIDTHS)
def shell(request):
    with Ports(echo_core(*request.param)) as ports:
        assert ports.run(Code.LOAD_KEY, [ECHO_KEY]).result is Result.OK
        yield ports
