import pytest
from hypothesis import given
from hypothesis import strategies as st

from calc_agent.model.errors import Refusal
from calc_agent.model.formulas.patterns import like_runs, pattern_of
from calc_agent.model.formulas.tokens import references, respell, tokenize
from calc_agent.model.formulas.tree import parse


@pytest.mark.parametrize(
    ("formula", "areas"),
    [
        ("=SUM('Q 1'!A1:A9,b2)+LOG10(C3)", ["'Q 1'!A1:A9", "B2", "C3"]),
        ("=SUM($'It''s'.$A$1:B2;Sheet2.C:C;3:5)", ["'It''s'!A1:B2", "Sheet2!C:C", "3:5"]),
        ('="A1"&CO2!A1&STDEV.S(Data!A1:Data!A4)&1.5E3', ["'CO2'!A1", "Data!A1:A4"]),
        ("=Rate*Sales[A1]+ZZZZ1+XFE1+Jan:Mar!B2", ["Jan!B2"]),
        ("=बिक्री!A1+$#REF!.A1+B#REF!:C#REF!", ["'बिक्री'!A1"]),
    ],
)
def test_references_are_found_in_either_syntax(formula, areas):
    assert [str(area) for area in references(formula)] == areas


def test_references_are_carried_with_their_dollar_signs():
    carried = respell('=SUM($A1:B$2,Old!C3)&"A1"', lambda area: area.part(1, 1, area.height, area.width))
    assert carried == '=SUM($B2:C$3,Old!D4)&"A1"'


def test_a_pattern_moves_only_relative_references():
    pattern = pattern_of("=B2*$F$1+SUM(Q1!A$1:Q1!A2,'A1 {x}'!C:C,S1:S3!$A2,$Q1.A1:$Q2.B2,{1,2})&\"A1\"", 1, 2)
    assert pattern.at(2, 3) == "=C3*$F$1+SUM(Q1!B$1:Q1!B3,'A1 {x}'!D:D,S1:S3!$A3,$Q1.B2:$Q2.C3,{1,2})&\"A1\""


def test_a_column_falls_into_runs_of_like_formulas():
    runs = list(like_runs(["=A2*2", "=A3*2", "=A4*3", "=A5*2"], 1, 1))
    assert [run[:2] for run in runs] == [(1, 2), (3, 1), (4, 1)]
    assert runs[0][2] == runs[2][2] != runs[1][2]


@given(st.text("AB12$:!.,;'\"[]{}()#+ @~|%SUM", max_size=25))
def test_any_text_is_parsed_or_refused(text):
    tokens = tokenize(text)
    assert "".join(token.text for token in tokens) == text
    assert all(token.area.size for token in tokens if token.kind == "reference")
    try:
        root = parse(tokens).root
    except Refusal as refusal:
        assert "cannot be read" in str(refusal)
    else:
        assert all(token.kind == "space" for token in tokens[root.end :])
