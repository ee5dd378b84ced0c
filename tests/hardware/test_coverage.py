"""Verilator's line coverage of rtl/, and the reason for each line that it misses.

A line counts only if every branch on it was taken. Lines without a branch or a procedural
statement, such as plain assignments and instances, have no coverage point and do not count.
"""

import re

import pytest

from . import line_coverage
from .line_coverage import SOURCES

# The tools evaluate these functions while they elaborate, so they never run in a simulation.
CONSTANT_FUNCTIONS = {
    *("bank_columns", "command_of", "exponent", "gcd", "high_powers", "images", "length_of"),
    *("most_beats", "rotation", "round_constants", "share", "twists"),
}
# Each reason, with pieces of the lines that it explains.
REASONS = {
    "Exhaustion needs a core with fewer attempts; test_mayo.py and test_mceliece.py build one.": (
        "&& exhausted)",
        "== ol_core_pkg::ResultExhausted",
    ),
    "Only a fault gets here; test_verify_after_sign.py flips bits to do so.": (
        "? Clear : Fail",
        "? Audit : Fail",
        "if (parity_q) stage_d = Fail",
    ),
    "Only a core that lies gets here; test_shell.py has one.": ("ResultOk && expecting_i",),
    "A tie in the sorter is rare; test_mceliece_units.py makes one.": ("tie_o <= 1'b1",),
    "The branch belongs to a core that makes keys and cannot decapsulate.": (
        "else if (reduced) state_q <= Ready",
    ),
    "The other branch cannot be taken: the exponent is odd, and these walkers never wait.": (
        "Exponent[0] ? product : square",
        "end else if (step_i) begin",
    ),
    "The board's bridge never delays a response; test_flows.py has a master that does.": (
        "else if (s_axil_bready)",
        "else if (s_axil_rready)",
    ),
    "It takes a reset board or a faulty cable; test_board.py has both.": (
        "else if (!open_q) ",
        "else if (number == answered_q)",
    ),
    "It takes a glitch on the serial line, which no test makes.": ("left_q == 4'd10 && line",),
}


def is_explained(name, number):
    *before, line = SOURCES[name].read_text().splitlines()[:number]
    unfinished = "\n".join([*before, line]).rpartition("endfunction")[2]
    if function := re.search(r"function automatic .*?(\w+)\(input", unfinished):
        return function[1] in CONSTANT_FUNCTIONS
    return any(piece in line for pieces in REASONS.values() for piece in pieces)


@pytest.mark.full
def test_line_coverage(tmp_path):
    assert SOURCES.keys() - line_coverage.measure(tmp_path) == set()
    lines = line_coverage.lines(tmp_path)
    missed = [place for place, covered in lines.items() if not covered]
    print(f"{len(lines) - len(missed)} of {len(lines)} lines, {1 - len(missed) / len(lines):.1%}")
    assert [place for place in missed if not is_explained(*place)] == []
    assert len(missed) <= 0.05 * len(lines)
