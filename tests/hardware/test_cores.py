"""What a request for a core means stays the same from release to release."""

import pytest

from .samples import core_of


@pytest.mark.parametrize(
    ("scheme", "operations", "top"),
    [
        ("mayo1", "verify", "mayo1_r3_small_ac8934c1_top"),
        ("mceliece348864", "encap+decap", "mceliece348864_small_21730c51_top"),
    ],
)
def test_the_top_level_keeps_its_name(scheme, operations, top):
    assert core_of(scheme, "small", operations=operations).top == top
