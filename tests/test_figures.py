"""`make figures` replaces what lies between its markers, and nothing else."""

from pathlib import Path

import pytest

from offlattice.errors import InputError

PAGE = "Prose.\n<!-- figures: a -->\nold\n<!-- end -->\nMore.\n<!-- figures: ab -->\n<!-- end -->\n"


@pytest.fixture
def figures(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    from benchmarks.figures import __main__

    return __main__


def test_only_the_chosen_part_changes(figures, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(PAGE)
    for _ in range(2):
        figures.page.rebuild({"a": lambda: r"new \1"}, page)
        assert page.read_text() == PAGE.replace("old\n", "\nnew \\1\n\n")


def test_a_missing_marker_stops_everything(figures, tmp_path):
    page = tmp_path / "page.md"
    broken = PAGE.replace("<!-- end -->\nMore", "More")
    page.write_text(broken)
    with pytest.raises(InputError, match="no place for a;"):
        figures.page.rebuild({"ab": lambda: "new", "a": lambda: "new"}, page)
    assert page.read_text() == broken


def test_each_page_has_a_place_for_every_part_and_no_other(figures):
    for path, parts in figures.PAGES.items():
        lines = path.read_text().splitlines()
        marked = [line.split()[2] for line in lines if line.startswith("<!-- figures: ")]
        assert sorted(marked) == sorted(parts)


def test_a_missed_target_is_marked(figures):
    against = figures.page.against
    assert [against(1000, most=1000), against(60.0, least=60)] == ["1,000", "60"]
    assert "missed" in against(5.001, most=5.0) and "missed" in against(59.9, least=60)
