from hypothesis import given
from hypothesis import strategies as st

from calc_agent.model.addresses import Area
from calc_agent.model.alignment import match

rows = st.lists(st.sampled_from(["", "a", "b", "c", "d", "e", "f"]), max_size=12)


@given(rows, rows)
def test_the_shifts_lead_each_old_row_to_its_match(old, new):
    places, shifts = match(old, new, rows=True)
    for position in range(len(old)):
        area = Area("", position, 0, position, 0)
        for _, shift in shifts:
            area = area and shift.carry(area)
        assert (area and area.top) == places.get(position)


@given(rows, st.data())
def test_one_inserted_row_is_one_shift(old, data):
    position = data.draw(st.integers(0, len(old)))
    places, shifts = match(old, [*old[:position], "new", *old[position:]], rows=True)
    assert [(shift.start, shift.count) for _, shift in shifts] == [(position, 1)]
    assert len(places) == len(old)
