"""The model's Markdown as the blocks that the panel draws. Nothing in them can load or open anything outside."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ..model.addresses import find_area
from ..model.transcript import Block, Span

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_CELL = r"\$?[A-Z]{1,3}\$?[0-9]{1,7}"
_SHEET = r"(?:'(?:[^']|'')+'|[^\W\d]\w*)!"
_LETTER = r"[^\W\u2e80-\u9fff]"  # Chinese and Japanese set no space around an address.
# Without a sheet, Q1, H2 and FY24 are more often periods than cells.
_ADDRESS = re.compile(
    rf"(?<!{_LETTER})(?<![$!/-])(?:{_SHEET}(?:{_CELL}(?::{_CELL})?|[A-Z]{{1,3}}:[A-Z]{{1,3}}|[0-9]+:[0-9]+)"
    rf"|{_CELL}:{_CELL}|(?!Q[1-4]\b)\$?[A-Z]\$?[0-9]{{1,7}})(?!{_LETTER}|[(-])"
)
_BREAK = re.compile(r" *<br ?/?> *")  # A table's cell has no other way to break a line.
# For want of those spaces, CommonMark sees no bold in **注意：**这. An unseen letter next to the stars helps it.
_JOINER = "\u2060"
_STARS_AT_PUNCTUATION = re.compile(r"(?<=[：。，、；！？）」』》”])(?=\*\*\w)|(?<=\w\*\*)(?=[（「『《“])")
_FIGURE = re.compile(r"[-+−(]?[$€£¥₽]?\s?[0-9][0-9.,\s]*\s?[%$€£¥₽)kKM]?")


def blocks(text: str) -> list[Block]:
    return list(_blocks(SyntaxTreeNode(_PARSER.parse(_STARS_AT_PUNCTUATION.sub(_JOINER, text))), 0))


def _blocks(parent: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for node in parent.children:
        if node.type in ("paragraph", "heading"):
            yield Block("heading" if node.type == "heading" else "paragraph", _inline(node), depth=depth)
        elif node.type in ("fence", "code_block"):
            yield Block("code", [Span(_content(node).rstrip("\n"), code=True)], depth=depth)
        elif node.type == "blockquote":
            yield from (
                replace(each, kind="quote") if each.kind == "paragraph" else each for each in _blocks(node, depth)
            )
        elif node.type in ("bullet_list", "ordered_list"):
            yield from _items(node, depth)
        elif node.type == "table":
            yield _table(node)
        elif node.type == "hr":
            yield Block("rule")


def _items(listing: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    for number, item in enumerate(listing.children, int(listing.attrs.get("start", 1))):
        inner = list(_blocks(item, depth + 1))
        first = inner.pop(0).spans if inner and inner[0].kind == "paragraph" else []
        yield Block("item", first, f"{number}." if listing.type == "ordered_list" else "•", depth)
        yield from inner


def _table(table: SyntaxTreeNode) -> Block:
    lines = [row for section in table.children for row in section.children]
    rows = [[_inline(cell) for cell in row.children] for row in lines]
    right = []
    for column, header in enumerate(lines[0].children):
        texts = [text for row in rows[1:] if (text := "".join(span.text for span in row[column]))]
        right.append("right" in str(header.attrs.get("style")) or (bool(texts) and all(map(_FIGURE.fullmatch, texts))))
    return Block("table", rows=rows, right_aligned=right)


def _inline(node: SyntaxTreeNode, style: Span = Span("")) -> list[Span]:  # noqa: B008
    if node.type in ("softbreak", "hardbreak"):
        return [replace(style, text="\n")]
    if node.type == "code_inline":
        address = node.content if _ADDRESS.fullmatch(node.content) and find_area(node.content) else ""
        return [replace(style, text=_content(node), code=not address, address=address)]
    if node.type == "text":
        return _linked(_BREAK.sub("\n", _content(node)), style)
    style = replace(style, bold=style.bold or node.type == "strong", italic=style.italic or node.type == "em")
    style = replace(style, struck=style.struck or node.type == "s")
    spans = [span for child in node.children for span in _inline(child, style)]
    if node.type == "link" and node.attrs["href"] != "".join(span.text for span in spans):
        spans.append(replace(style, text=f" ({node.attrs['href']})"))
    return spans


def _content(node: SyntaxTreeNode) -> str:
    return node.content.replace(_JOINER, "")


def _linked(text: str, style: Span) -> list[Span]:
    spans, start = [], 0
    for match in _ADDRESS.finditer(text):
        if find_area(match[0]):
            spans += [replace(style, text=text[start : match.start()]), replace(style, text=match[0], address=match[0])]
            start = match.end()
    return [span for span in [*spans, replace(style, text=text[start:])] if span.text]
