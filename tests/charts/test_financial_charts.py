import pytest

from rig.charts import axis, categories, charts, plotted, series, title

MODEL = [
    ["Assumption", "Value", None, "Result", "Value"],
    ["Growth", 0.08, None, "Equity", 105],
    ["Shares", 10, None, "Per share", 10.5],
    [None] * 5,
    ["Year", 0, 1, 2, 3],
    ["Revenue", 50, 54, 58, 63],
    ["Tax", None, -2, -3, -4],
    ["Cash flow", None, 6, 7, 8],
]
FIRST_OF_MONTH = "=EDATE(45292;ROW()-2)"  # From January 2024.


def added(book, **arguments):
    book.call("chart", **arguments)
    return charts(book)[-1]


@pytest.mark.parametrize(
    "arguments",
    [
        {"data": "A5:E5,A6:E6"},
        {"data": "A5:E5,A6:E6", "series_in": "rows"},
        {"data": "A5:E6"},
        {"data": "A6:E6"},
        {"data": "5:5,6:6"},
    ],
)
def test_a_row_of_years_is_the_axis_and_the_table_above_plays_no_part(book, arguments):
    book.given("A1", MODEL)
    chart = added(book, **arguments)
    assert (categories(chart), plotted(chart)) == (["0", "1", "2", "3"], {"Revenue": [50, 54, 58, 63]})
    assert title(axis(chart, 0)) == "Year"


def test_rows_are_used_as_they_are_given(book):
    book.given("A1", MODEL)
    chart = added(book, data="C5:E5,C8:E8")
    assert (categories(chart), list(plotted(chart).values())) == (["1", "2", "3"], [[6, 7, 8]])
    assert "differ in length" in book.refused("chart", data="A5:E5,C8:E8")


@pytest.mark.parametrize("data", ["A1:A4,C1:C4", "A1:C4"])
def test_dates_without_a_format_are_the_axis(local_book, data):
    local_book.given("A1", [["Date", "Note", "Closing"], [45689, None, 900], [45717, None, 600], [45748, None, 300]])
    chart = added(local_book, data=data)
    assert (plotted(chart), title(axis(chart, 0))) == ({"Closing": [900, 600, 300]}, "")
    assert "MMM" in local_book.document.NumberFormats.getByKey(axis(chart, 0).NumberFormat).FormatString


def test_the_first_of_several_ranges_is_the_axis(book):
    book.given("A1", [["Store", "Sales"], [104, 5], [17, 7], [230, 6]])
    assert "The first range, Sheet1!A2:A4, is the axis" in book.call("chart", data="A1:A4,B1:B4")
    assert plotted(charts(book)[0]) == {"Sales": [5, 7, 6]}


@pytest.fixture
def forecast(book):
    history = [[FIRST_OF_MONTH, 100 + month, None, None, None] for month in range(24)]
    ahead = [[FIRST_OF_MONTH, None, 130 + month, 120, 150] for month in range(12)]
    book.given("A1", [["Month", "Actual", "Forecast", "Lower 95%", "Upper 95%"], *history, *ahead])
    book.call("format", range="A2:A37", number_format="mmm yy")
    return book


def test_a_projection_is_dashed_and_its_bounds_are_faint_also_after_a_change_and_saving(forecast):
    forecast.edit("chart", title="Sales", data="A1:E37")
    forecast.edit("chart", title="Sales", y_min=50)
    for suffix in ("ods", "xlsx"):
        saved = forecast.reopened(suffix)
        actual, ahead, lower, upper = drawn = series(charts(saved)[0])
        strokes = [line.LineStyle.value for line in drawn]
        tints, widths, dash = [line.Color for line in drawn], (lower.LineWidth, actual.LineWidth), ahead.LineDashName
        is_pair = lower.Color == upper.Color
        saved.close()
        assert (strokes, is_pair, bool(dash)) == (["SOLID", "DASH", "SOLID", "SOLID"], True, True)
        assert tints[0] < tints[1] < tints[2]
        assert all(tint & 0xFF > tint >> 16 for tint in tints)
        assert widths[0] * 2 < widths[1]


def test_the_colours_of_a_forecast_are_not_carried_to_columns(forecast):
    added(forecast, title="Sales", data="A1:C37")
    first, second = series(added(forecast, title="Sales", type="column"))
    assert first.Color & 0xFF > first.Color >> 16
    assert second.Color & 0xFF < second.Color >> 16


def test_places_named_upper_and_lower_are_no_bounds(book):
    book.given("A1", [["Year", "Vienna", "Lower Austria", "Upper Austria"], [2023, 9, 5, 4], [2024, 9, 6, 5]])
    assert len({line.Color for line in series(added(book, data="A1:D3", type="line"))}) == 3


@pytest.mark.parametrize("type_name", ["line", "column"])
def test_months_get_few_labels_in_the_format_of_their_cells_and_no_title(forecast, type_name):
    across = axis(added(forecast, data="A1:B25", type=type_name), 0)
    step = across.ScaleData.TimeIncrement.MajorTimeInterval
    assert (step.Number, step.TimeUnit, title(across)) == (3, 1, "")
    assert across.NumberFormat == forecast.cell("A2").NumberFormat


def test_formulas_that_look_empty_are_pointed_out(forecast):
    assert "Warning" not in forecast.call("chart", data="A1:C37")
    forecast.given("B26", [['=""']])
    assert 'draws the "" results in Sheet1!B2:B37 as 0' in forecast.call("chart", data="A1:C37")
