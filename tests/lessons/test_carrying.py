from hypothesis import given
from hypothesis import strategies as st

from missmark.problems.carrying import standing_alone

NAMES = st.sampled_from("abc")
STEPS = st.one_of(
    st.builds("{} = [len({}), {}]".format, NAMES, NAMES, st.integers(0, 9)),
    st.builds("{}[0] = sum({})".format, NAMES, NAMES),
    st.builds("for k in tuple({}):\n    {}.append(k)\n    show(k)".format, NAMES, NAMES),
    st.builds("show(sum({}))".format, NAMES),
)


def shown_by_last(*cells):
    names = {}
    for cell in cells:
        shown = []
        names["show"] = shown.append
        exec(cell, names)
    return shown


@given(st.lists(st.lists(STEPS, min_size=1, max_size=3).map("\n".join), max_size=4))
def test_a_cell_run_alone_shows_what_it_does_in_order(later):
    cells = ["show = show", "a = [1]\nb = [2]\nc = [3]", *later]
    alone = standing_alone(cells)
    for place in range(1, len(cells)):
        assert shown_by_last(alone[0], alone[place]) == shown_by_last(*cells[: place + 1])
    assert standing_alone(alone) == alone


def test_only_what_is_needed_is_carried_and_the_title_stays_first():
    cells = ["import math", "%time 1", "r = 2\nunused = 3", "# The area.\nmath.pi * r**2"]
    assert standing_alone(cells) == [*cells[:3], "# The area.\nr = 2\n\nmath.pi * r**2"]
    assert standing_alone([]) == []
