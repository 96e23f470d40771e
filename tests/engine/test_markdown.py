import pytest

from calc_agent.agent.markdown import blocks


def test_lists_tables_and_code_become_blocks():
    text = "## Result\n2. **North** led\n   - by *far*\n\n| Area | Sum |\n|-|-|\n| N | $21,400 |\n\n```\n=A1\n```"
    heading, item, inner, table, code = blocks(text)
    assert (heading.kind, item.marker, item.spans[0].bold, inner.marker, inner.depth) == ("heading", "2.", True, "•", 1)
    assert (table.rows[1][1][0].text, table.right_aligned) == ("$21,400", [False, True])
    assert (code.kind, code.spans[0].text) == ("code", "=A1")


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        ("See C7, A9:D9 and `Sales!B:B`.", ["C7", "A9:D9", "Sales!B:B"]),
        ("In 'It''s new'!$A$1 and Données!A2", ["'It''s new'!$A$1", "Données!A2"]),
        ("Q1 of FY24, LOG10(5), CO2 and order A12-7", []),
        ("合计在B4中，数据是A1:C9的值", ["B4", "A1:C9"]),
    ],
)
def test_only_addresses_are_links(text, addresses):
    assert [span.address for span in blocks(text)[0].spans if span.address] == addresses


def test_an_outside_link_or_picture_is_only_text():
    spans = blocks("[here](https://example.org/x) ![logo](https://example.org/a.png) <b>")[0].spans
    assert "".join(span.text for span in spans) == "here (https://example.org/x) logo <b>"
    assert not any(span.address for span in spans)


def test_a_line_break_in_a_cell_is_one_but_not_in_code():
    (table,) = blocks("| Fix | Tag |\n|-|-|\n| Trim<br>Sort <br/> Sum | `<br>` |")
    assert [cell[0].text for cell in table.rows[1]] == ["Trim\nSort\nSum", "<br>"]


def test_chinese_is_bold_next_to_its_punctuation():
    spans = blocks("**注意：**这是**“重点”**和**100%**。**好**（注）`：**a`")[0].spans
    assert [span.text for span in spans if span.bold] == ["注意：", "“重点”", "100%", "好"]
    assert "".join(span.text for span in spans) == "注意：这是“重点”和100%。好（注）：**a"


def test_a_corrected_figure_is_struck_through():
    assert [(span.text, span.struck) for span in blocks("~~120~~ ~90")[0].spans] == [("120", True), (" ~90", False)]
