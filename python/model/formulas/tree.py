"""A formula's structure. Calc's own parser accepts any text, so what cannot be read is refused here."""

from __future__ import annotations

from typing import NamedTuple, NoReturn

from ..errors import Refusal
from .tokens import Token

_DEEPEST = 100
_OPERANDS = ("number", "text", "error", "reference", "table", "name", "external")
_INFIX = ("+", "-", "*", "/", "^", "&", "=", "<>", "<", ">", "<=", ">=")
_END = Token("end", "")


class Node(NamedTuple):
    """It covers `tokens[start:end]`.

    `kind` is that of a single token; or "function", "array" (a constant), "group" (parentheses), "operation" (a chain
    of operators on values), "span" (a chain of operators on references), "single" (`@`) or "missing" (an argument).
    """

    kind: str
    start: int
    end: int
    children: tuple[Node, ...] = ()


class Tree(NamedTuple):
    """`punctuation` is Calc's spelling of the tokens whose meaning depends on their place, by index."""

    root: Node
    punctuation: dict[int, str]


def parse(tokens: list[Token]) -> Tree:
    """The tokens are those after the `=`."""
    parser = _Parser(tokens)
    root = parser.operation()
    if parser.peek() is not _END:
        parser.fail("an operator")
    return Tree(root, parser.punctuation)


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens, self._next, self._depth = [*tokens, _END], 0, 0
        self.punctuation: dict[int, str] = {}

    def peek(self) -> Token:
        while self._tokens[self._next].kind == "space":
            self._next += 1
        return self._tokens[self._next]

    def _take(self, *texts: str, spelled: str | None = None) -> bool:
        if self.peek().text not in texts:
            return False
        if spelled is not None:
            self.punctuation[self._next] = spelled
        self._next += 1
        return True

    def fail(self, wanted: str) -> NoReturn:
        token, texts = self.peek(), [token.text for token in self._tokens]
        before = "=" + "".join(texts[: self._next])
        if token.text == "#":
            cause = "Calc has no spill references such as A1#; name the whole range"
        elif token.text == '"':
            cause = f"the quotation mark after {before[-30:]} is never closed"
        else:
            found = "it ends" if token is _END else f"{token.text:.30} follows"
            cause = f"after {before[-30:]} {wanted} is expected, but {found}"
        advice = "" if self._next else " Text that starts with = needs a leading '."
        raise Refusal(f"The formula ={''.join(texts):.120} cannot be read: {cause}.{advice}")

    def operation(self) -> Node:
        self.peek()
        start = self._next
        operands: list[Node] = []
        while not operands or self._take(*_INFIX):
            while self._take("-", "+"):
                pass
            operands.append(self._span())
            while self._take("%"):
                pass
        first = operands[0]
        alone = all(token.kind == "space" for token in self._tokens[first.end : self._next])
        return first if alone and first.start == start else Node("operation", start, self._next, tuple(operands))

    def _span(self) -> Node:
        operands = [self._operand()]
        while self._take(":", "~", "!") or self._intersects(operands[-1]):
            operands.append(self._operand())
        return Node("span", operands[0].start, operands[-1].end, tuple(operands)) if operands[1:] else operands[0]

    def _intersects(self, left: Node) -> bool:
        places = ("reference", "table", "name")
        if self.peek().kind not in places or left.kind not in places or left.end == self._next:
            return False
        self.punctuation[left.end] = "!"
        return True

    def _operand(self) -> Node:
        token, start = self.peek(), self._next
        self._depth += 1
        if self._depth > _DEEPEST:
            raise Refusal(f"The formula is nested more than {_DEEPEST} deep. Put parts of it into other cells.")
        children: tuple[Node, ...] = ()
        kind = token.kind
        if kind in _OPERANDS:
            self._next += 1
        elif kind == "function":
            self._next += 2
            children = () if self._take(")") else self._list(";", optional=True)
        elif self._take("("):
            kind, children = "group", self._list("~", optional=False)
        elif self._take("{"):
            kind, children = "array", self._constants()
        elif self._take("@", spelled=""):
            kind, children = "single", (self._operand(),)
        else:
            self.fail("a value")
        self._depth -= 1
        return Node(kind, start, self._next, children)

    def _list(self, separator: str, *, optional: bool) -> tuple[Node, ...]:
        items: list[Node] = []
        while not items or self._take(",", ";", spelled=separator):
            missing = optional and self.peek().text in (",", ";", ")")
            items.append(Node("missing", self._next, self._next) if missing else self.operation())
        if not self._take(")"):
            self.fail("a comma or a closing parenthesis")
        return tuple(items)

    def _constants(self) -> tuple[Node, ...]:
        """`{1,2;3,4}`, or Calc's `{1;2|3;4}`."""
        rest = [token.text for token in self._tokens[self._next :]] + ["}"]
        next_row = "|" if "|" in rest[: rest.index("}")] else ";"
        items, widths = [], [0]
        while True:
            self._take("-")
            token = self.peek()
            if token.kind not in ("number", "text", "error") and token.text.upper() not in ("TRUE", "FALSE"):
                self.fail("a number or a quoted text")
            items.append(Node(token.kind, self._next, self._next + 1))
            self._take(token.text, spelled=token.text)
            widths[-1] += 1
            if self._take(next_row, spelled="|"):
                widths.append(0)
            elif not self._take(",", ";", spelled=";"):
                break
        if len(set(widths)) > 1:
            self.fail("the same number of items in each row")
        if not self._take("}"):
            self.fail("a comma or a closing brace")
        return tuple(items)
