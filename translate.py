"""Bring the catalogs in python/model/locale up to date with the code, compile them, and list what is untranslated.

.venv/bin/python translate.py         all the languages that are there
.venv/bin/python translate.py pt_BR   these, and a new one
"""

import ast
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from calc_agent.model.language import DOMAIN, FOLDER

SOURCES = FOLDER.parents[1]
Text = str | tuple[str, str]


class UndatedCatalog(Catalog):
    """Its files change only when a text does."""

    @property
    def mime_headers(self) -> list[tuple[str, str]]:
        kept = ("Language", "Plural-Forms", "MIME-Version", "Content-Type", "Content-Transfer-Encoding")
        return [header for header in super().mime_headers if header[0] in kept]


def source_texts() -> Iterator[Text]:
    """From the syntax tree, since Babel's own extractor misses calls inside f-strings before Python 3.12."""
    for path in sorted(SOURCES.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Name("_"), [ast.Constant(text)]):
                    yield text
                case ast.Call(ast.Name("ngettext"), [ast.Constant(one), ast.Constant(many), _]):
                    yield one, many
                case ast.Call(ast.Name("_" | "ngettext")):
                    raise SystemExit(f"{path}:{node.lineno}: a text to translate must be written out in the call.")


def languages() -> list[str]:
    return sorted(path.parents[1].name for path in FOLDER.glob("*/LC_MESSAGES/*.po"))


def po_file(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / f"{DOMAIN}.po"


def updated(language: str, texts: list[Text]) -> Catalog:
    """The code's texts, with the translations that the language has for them."""
    path = po_file(language)
    old = read_po(BytesIO(path.read_bytes()), abort_invalid=True) if path.exists() else Catalog(header_comment="#")
    catalog = UndatedCatalog(language, header_comment=old.header_comment, fuzzy=False)
    for text in texts:
        known = old.get(text)
        if known and known.id == text:
            catalog[text] = known
        else:
            catalog.add(text, "" if isinstance(text, str) else ("",) * catalog.num_plurals)
        catalog[text].flags &= {"fuzzy"}  # Babel would take "% of" for a printf placeholder.
    return catalog


def files(language: str, catalog: Catalog) -> dict[Path, bytes]:
    po, mo, path = BytesIO(), BytesIO(), po_file(language)
    write_po(po, catalog, width=None, sort_output=True)
    write_mo(mo, catalog, use_fuzzy=False)
    return {path: po.getvalue(), path.with_suffix(".mo"): mo.getvalue()}


def untranslated(catalog: Catalog) -> list[Text]:
    return [each.id for each in catalog if each.fuzzy or not all(each.string if each.pluralizable else [each.string])]


def main(*new: str) -> None:
    texts = list(source_texts())
    for language in [*languages(), *new]:
        catalog = updated(language, texts)
        for path, content in files(language, catalog).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        for text in untranslated(catalog):
            print(f"{language} lacks {text!r}")


if __name__ == "__main__":
    main(*sys.argv[1:])
