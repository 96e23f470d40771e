import pytest

from calc_agent.model.numbers import looks_like_number, read_numbers

NUMBERS = {
    "$1,200": 1200,
    "12%": 0.12,
    "1.1 %": 0.011,
    "(5)": -5,
    "1.234,56": 1234.56,
    "1,234.56": 1234.56,
    " 42 ": 42,
    "-$3.50": -3.5,
    "$-3.50": -3.5,
    "($1,200.00)": -1200,
    "$ (7)": -7,
    "15-": -15,
    "−8": -8,
    "+5": 5,
    ".5": 0.5,
    "1\u00a0234,5 €": 1234.5,
    "CHF 1'234.50": 1234.5,
    "₹1,23,456": 123456,
    "1.234.567": 1234567,
    "0,125": 0.125,
    "1.5E-7": 1.5e-7,
    "12,345%": 0.12345,
    "R$ 9,90": 9.9,
    "100 руб.": 100,
    "1234.567": 1234.567,
    "0": 0,
}


@pytest.mark.parametrize(("text", "number"), NUMBERS.items())
def test_a_number_is_read_as_people_write_it(text, number):
    assert read_numbers([text]).values == [number]


def test_full_width_digits_are_read():
    assert read_numbers(["－１，２３４．５", "１２％", "￥３００"]).values == [-1234.5, 0.12, 300]


@pytest.mark.parametrize(
    "text",
    [
        "007",
        "+4915112345678",
        "+49 151 123 456",
        "12E3",
        "1-2",
        "Nan",
        "inf",
        "1_000",
        "12 kg",
        "1,2,3",
        "1.2.2024",
        "(5",
        "--5",
        "1234567890123456789",
        "$",
        "1.0e999",
    ],
)
def test_codes_and_other_text_are_reported(text):
    assert not looks_like_number(text)
    assert read_numbers(["1", text, " "]).failed == [1]


def test_the_column_decides_the_decimal_mark():
    assert read_numbers(["1.200", "3,5"]).values == [1200, 3.5]
    assert read_numbers(["1.200", "3.5"]).values == [1.2, 3.5]
    assert read_numbers(["$1,200", "12%", "1.234,56"]).values == [1200, 0.12, 1234.56]


@pytest.mark.parametrize("others", [["7"], ["3,5", "3.5"]])
def test_without_agreement_nothing_is_guessed(others):
    numbers = read_numbers(["1,200", *others])
    assert (numbers.values[0], numbers.ambiguous, numbers.failed) == (None, [0], [])
    assert read_numbers(["1,200", *others], ".").values[0] == 1200
