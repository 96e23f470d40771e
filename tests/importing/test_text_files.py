import json
from datetime import date, time

import pytest

from calc_agent.agent.importing.columns import typed
from calc_agent.agent.importing.delimited import read_delimited
from calc_agent.model import limits

CLEAN = [
    ["Id", "Name", "Day", "Sum"],
    ["007", "Müller, Zoë", date(2024, 1, 31), 1234.5],
    ["120", "Noël", date(2024, 2, 1), -3],
]


def rows_of(raw, **options):
    found = typed(read_delimited("file.csv", raw), **options)
    return [list(row) for row in zip(*found.columns, strict=True)], found.notes


def test_text_stays_text_and_nothing_becomes_a_formula(book, attach):
    book.edit("import_file", file=attach("Bank: März.csv", '0010,"007",125.50,=1+1,@x,1234567890123456789,\'a,TRUE\n'))
    assert book.values("'Bank_ März'!A1:H1") == [["0010", "007", 125.5, "=1+1", "@x", "1234567890123456789", "'a", 1]]
    book.edit("import_file", file="bank: märz.csv")
    assert book.document.Sheets.Count == 3


def test_an_import_at_a_cell_keeps_units_and_covers_nothing_unasked(book, attach):
    name = attach("rates.tsv", "Rate\tFee\n12%\t$1,200.50\n")
    assert "12%" not in book.call("import_file", file=name, preview=True) and book.document.Sheets.Count == 1
    book.edit("import_file", file=name, range="B2")
    assert (book.values("B3:C3"), book.cell("B3").String, book.cell("C3").String) == (
        [[0.12, 1200.5]],
        "12.00%",
        "$1,200.50",
    )
    assert "Rate" in book.refused("import_file", file=name, range="B2")


@pytest.mark.parametrize(
    "raw",
    [
        'Id,Name,Day,Sum\n007,"Müller, Zoë",2024-01-31,1234.5\n120,Noël,2024-02-01,-3\n'.encode(),
        "Id;Name;Day;Sum\r\n007;Müller, Zoë;31.01.2024;1.234,50\r\n120;Noël;01.02.2024;-3,00\r\n\r\n".encode("cp1252"),
        "Id\tName\tDay\tSum\n007\tMüller, Zoë\t1/31/2024\t1,234.50\n120\tNoël\t2/1/2024\t(3)".encode("utf-16"),
        "sep=|\nId|Name|Day|Sum|\n007|Müller, Zoë|31 Jan 2024|1 234,5|\n120|Noël|Feb 1, 2024|-3|\n".encode("utf-8-sig"),
        '"Id", "Name", "Day", "Sum"\r"007", "Müller, Zoë", "31/01/24", "1234.5"\r'.encode()
        + '"120", "Noël", "01/02/24", "-3"\r'.encode(),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(raw):
    assert rows_of(raw) == (CLEAN, [])


@pytest.mark.parametrize(("width", "height", "end"), [(2, 9_000, "\r"), (5_000, 2, "\n")])
def test_the_separator_is_found_although_no_line_feed_comes_for_long(width, height, end):
    row = [f"Item {number}" for number in range(width)]
    assert read_delimited("file.csv", f"{';'.join(row)}{end}".encode() * height).rows == [row] * height


@pytest.mark.parametrize("text", ["Raë Büdé-Vaçmôfé", "Bivu 👨\u200d🎨 ✅", "北京"])
def test_unusual_text_in_a_short_utf8_file_is_read_as_it_is(text):
    assert rows_of(f"Name,Price\n{text},3.50\n".encode())[0][1] == [text, 3.5]


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp1250", "Paweł Wiśniewski z Łodzi"),
        ("cp1250", "Kateřina Němcová"),
        ("cp1252", "Søren Kjær"),
        ("cp1253", "Γιώργος Παππάς"),
        ("cp1252", "Crème brûlée, £5"),
        ("cp932", "佐藤さくら"),
    ],
)
def test_a_file_in_its_windows_code_page_is_read_as_it_is(encoding, name):
    assert rows_of(f"Name;Sum\r\n{name};3,50\r\n".encode(encoding))[0][1] == [name, 3.5]


def test_an_encoding_that_is_a_close_call_is_said_to_be(book, attach):
    name = attach("staff.csv", "Name;City;Sum\r\nAyşe Yılmaz;İstanbul;0,50\r\nÇağrı;Muğla;37,50\r\n".encode("cp1254"))
    said = book.call("import_file", file=name, preview=True)
    assert "unsure" in said and "Ayşe Yılmaz" in said and "Windows-1254" in said
    assert "unsure" not in book.call("import_file", file=name, encoding="Windows-1254")
    assert book.values("staff!A2") == [["Ayşe Yılmaz"]]


def test_a_title_and_empty_rows_stay_where_they_are():
    rows, _ = rows_of("Отчёт за январь, черновик\n\nТовар;Сумма\nЧай;1,5\n\nМолоко;2,25\n".encode("cp1251"))
    assert rows == [
        ["Отчёт за январь, черновик", None],
        [None] * 2,
        ["Товар", "Сумма"],
        ["Чай", 1.5],
        [None] * 2,
        ["Молоко", 2.25],
    ]


def test_true_and_false_under_a_title_are_booleans_but_among_words_they_are_words():
    rows, _ = rows_of(b"Orders of May\n\nId,Paid,Note\n1,true,late\n2,FALSE,true\n")
    assert rows[3:] == [[1, True, "late"], [2, False, "true"]]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Preis\n1,50\n2,25\n", ["Preis", 1.5, 2.25]),
        (
            "Preise, Mai\n\nPreis\r\n3\r\n1.234,50\r\nk. A.\r\n-2,25",
            ["Preise, Mai", None, "Preis", 3, 1234.5, "k. A.", -2.25],
        ),
        ("Preis\n1,50\n2,25\nSumme: 3,75\n", ["Preis", 1.5, 2.25, "Summe: 3,75"]),
        ("1,50\n3\n", [1.5, 3]),
        ("1,50 €\n2,25 €\n", [1.5, 2.25]),
        ("Price\n1,234.50\n2,000.00\n", ["Price", 1234.5, 2000]),
    ],
)
def test_a_single_column_is_not_split_within_its_numbers(text, values):
    assert rows_of(text.encode()) == ([[value] for value in values], [])


def test_pairs_of_whole_numbers_are_settled_by_a_header_or_by_the_user(book, attach):
    assert rows_of(b"Stock\nId,Units\n1,50\n2,25\n")[0][2:] == [[1, 50], [2, 25]]
    assert rows_of(b"Id,Units\n1\n2,25\n3,40\n")[0][1:] == [[1, None], [2, 25], [3, 40]]
    name = attach("pairs.csv", "1,50\n2,25\n")
    assert "'1,50' can be one number or two" in book.refused("import_file", file=name)
    assert "one number or two" in book.refused("import_file", file=attach("net.csv", "Preis, netto\n1,50\n"))
    book.call("import_file", file=name, decimal=",", range="A1")
    book.call("import_file", file=name, decimal=".", range="C1")
    assert book.values("A1:D2") == [[1.5, "", 1, 50], [2.25, "", 2, 25]]


def test_lines_above_the_header_have_nothing_to_do_with_the_column_under_them(book, attach):
    preamble = "Stand;31.01.2026\nKonto;0012345\nZins;2,5 %\nSeite;1\n\n"
    book.edit("import_file", file=attach("bank.csv", preamble + "Text;Betrag\nTee;1,50 €\nMilch;-2,25 €\n"))
    shown = [book.cell(f"bank!B{row}").String for row in range(1, 9)]
    assert shown == ["01/31/2026", "0012345", "2.50%", "1", "", "Betrag", "€1.50", "-€2.25"]


def test_phone_numbers_stay_text_but_signed_amounts_are_numbers():
    rows, notes = rows_of(b"Phone,Change,Points\n+4930123,+15000000,+5\n4930124,-250000,+12\n")
    assert rows[1:] == [["+4930123", 15_000_000, 5], ["4930124", -250_000, 12]]
    assert notes == ["Column A stays text: '+4930123' in row 2 looks like a phone number."]


def test_a_bare_number_among_percentages_shows_as_it_was_and_is_pointed_out(book, attach):
    receipt = book.edit("import_file", file=attach("rates.csv", "Item,Rate\na,12%\nb,0\nc,5\nd,7.5%\n"))
    assert [book.cell(f"rates!B{row}").String for row in range(2, 6)] == ["12.00%", "0", "5", "7.50%"]
    assert "'5' in row 4 has no %" in receipt


def test_times_are_read_with_short_hours_and_with_am_or_pm():
    rows, _ = rows_of(b"From,To\n9:30,2:05 PM\n10:15:20,12:30 am\n25:00,1:5\n")
    assert rows[1:] == [[time(9, 30), time(14, 5)], [time(10, 15, 20), time(0, 30)], ["25:00", "1:5"]]


def test_what_is_ambiguous_stays_text_until_it_is_settled():
    raw = b"Day;Sum\n01/02/2024;1.234\n03/04/2024;5\n"
    rows, notes = rows_of(raw)
    assert rows[1:] == [["01/02/2024", "1.234"], ["03/04/2024", "5"]]
    assert "date_order" in notes[0] and "decimal" in notes[1]
    assert rows_of(raw, decimal=",", date_order="dmy")[0][1] == [date(2024, 2, 1), 1234]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.csv", "\n\n", "is empty"),
        ("open.csv", 'a,b\n1,"two\n3,4\n', "never closed"),
        ("picture.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "text"),
        ("report.pdf", "x", "cannot be imported"),
        ("locked.xlsx", b"\xd0\xcf\x11\xe0", "has a password"),
        ("wide.csv", ("1," * 999 + "1\n") * 1001, "over 1,000,000 cells"),
    ],
    ids=lambda value: value if str(value)[-4:-3] == "." else "",
)
def test_a_broken_file_is_refused_with_the_cause(book, attach, name, content, cause):
    assert cause in book.refused("import_file", file=attach(name, content))


def test_only_attached_files_of_a_fitting_size_are_opened(book, attach, tmp_path):
    (tmp_path / "other.csv").write_text("secret")
    assert "not attached" in book.refused("import_file", file=str(tmp_path / "other.csv"))
    smuggled = {"@": "ImportSheets", "path": str(tmp_path / "other.csv"), "file": "x"}
    assert "no argument" in book.refused("import_file", **smuggled)
    with (tmp_path / attach("large.csv", "")).open("wb") as file:
        file.truncate(limits.ATTACHMENT_BYTES + 1)
    assert "over 60 MB" in book.refused("import_file", file="large.csv")


def test_public_files_give_their_expected_rows(data):
    def trimmed(rows):
        return [[text.replace("\r\n", "\n").strip() for text in row] for row in rows]

    spectrum, others = sorted(data.glob("csv/csv-spectrum/csvs/*.csv")), sorted(data.glob("csv/clevercsv/*.csv"))
    assert spectrum and others
    for path in spectrum:
        records = json.loads((path.parents[1] / "json" / f"{path.stem}.json").read_text())
        expected = [list(records[0]), *(list(record.values()) for record in records)]
        assert trimmed(read_delimited(path.name, path.read_bytes()).rows) == trimmed(expected), path.name
    for path in others:
        rows = read_delimited(path.name, path.read_bytes()).rows
        expected = json.loads(path.with_suffix(".expected.json").read_text())["rows"]
        assert trimmed(rows) == trimmed([row + [""] * (len(rows[0]) - len(row)) for row in expected]), path.name


def test_a_row_with_more_fields_than_the_header_is_pointed_out():
    lines = ["Date,Payee,Amount", "2024-03-01,Acme,-10", "2024-03-14,Smith, John,-20", *["2024-03-15,Elm,5"] * 5]
    assert "1 rows, such as row 3, have more fields" in read_delimited("a.csv", "\n".join(lines).encode()).notes[0]
    assert not read_delimited("a.csv", "\n".join([f"{lines[0]},Note", *lines[1:]]).encode()).notes
