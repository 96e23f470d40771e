import pytest


def link(book, address, text, url):
    field = book.document.createInstance("com.sun.star.text.TextField.URL")
    field.URL, field.Representation = url, text
    book.cell(address).insertTextContent(book.cell(address).createTextCursor(), field, False)


def links(book, *addresses):
    return [
        (book.cell(address).String, *(field.URL for field in book.cell(address).TextFields)) for address in addresses
    ]


@pytest.mark.parametrize(
    "call",
    [
        ("table", {"action": "clean", "range": "A1"}),
        ("table", {"action": "replace", "range": "A2:A3", "find": "\xa0", "to": " "}),
        (
            "run_code",
            {
                "inputs": ["A:B"],
                "output": "A1",
                "overwrite": True,
                "code": "result = tables[0].replace('No\xa01', 'No 1')",
            },
        ),
    ],
)
def test_a_text_that_is_tidied_keeps_its_link(book, call):
    book.given("A1", [["Invoice", "Amount"], [None, 5], [None, 6]])
    link(book, "A2", "No\xa01", "https://example.com/1.pdf")
    link(book, "A3", "No 2", "https://example.com/2.pdf")
    book.edits(call)
    assert links(book, "A2", "A3") == [("No 1", "https://example.com/1.pdf"), ("No 2", "https://example.com/2.pdf")]


def test_an_address_that_shows_itself_is_changed_in_both(book):
    book.given("A1", [["Mail"]])
    link(book, "A2", "office@example.com", "mailto:office@example.com")
    book.edit("table", action="replace", range="A2", find=".com", to=".org")
    assert links(book, "A2") == [("office@example.org", "mailto:office@example.org")]
