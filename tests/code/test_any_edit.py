"""Whatever is dropped, moved, added and changed, each record that stays is whole."""

import os
import random

import pytest

SEEDS = range(int(os.environ.get("CALC_AGENT_TEST_SEEDS", "6")))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_edit_in_place(book, seed):
    chance = random.Random(seed)
    count, has_total, has_neighbours = chance.randint(3, 12), chance.random() < 0.5, chance.random() < 0.5
    records = {row: [f"id{row}", row * 10, f"=C{row}+1", f"note{row}"] for row in range(4, 4 + count)}
    book.given("B1", [["A title"]])
    book.given("B3", [["ID", "Qty", "Next", "Note"], *records.values()])
    if has_total:
        book.given(f"B{4 + count}", [["Total", f"=SUM(C4:C{3 + count})"]])
    neighbours = (
        {"H5": [["x", "y"], [1, 2], [3, 4]], "A30": [list("abcdefg"), list(range(7))]} if has_neighbours else {}
    )
    for corner, rows in neighbours.items():
        book.given(corner, rows)
    bold, hidden = chance.sample(sorted(records), 2)
    book.cell(f"E{bold}").CharWeight = 150
    book.sheet().Rows.getByIndex(hidden - 1).IsVisible = False

    order = [row for row in records if chance.random() < 0.7] + [100, 101][: chance.choice([0, 0, 1, 2])] or [4]
    if chance.random() < 0.5:
        chance.shuffle(order)
    changed = chance.choice(order)
    code = f"""
df = tables[0]
for row in (100, 101):
    df.loc[row] = [f"id{{row}}", row * 10, None]
df.loc[{changed}, "Qty"] = -1
result = df.loc[{order}]
"""
    book.edit("run_code", code=code, inputs=[f"B3:D{3 + count + has_total}"], output="B3", overwrite=True)

    amounts = [-1 if row == changed else row * 10 for row in order]
    expected = [[f"id{row}", n, n + 1, f"note{row}" * (row < 100)] for row, n in zip(order, amounts, strict=True)]
    expected.append(["Total", sum(amounts), "", ""] if has_total else [""] * 4)
    assert book.values(f"B4:E{4 + len(order)}") == expected
    places = dict(enumerate(order, 4))
    assert all(
        (book.cell(f"E{place}").CharWeight == 150) == (row == bold) for place, row in places.items() if row < 100
    )
    unseen = [places.get(place) for place in range(4, 30) if not book.sheet().Rows.getByIndex(place - 1).IsVisible]
    assert unseen == [hidden] * (hidden in order)
    if has_neighbours:
        assert (book.values("H5:I7"), book.values("A30:G31")) == tuple(neighbours.values())
