"""The catalogs, and which of them a user gets."""

import runpy
from pathlib import Path
from string import Formatter

import pytest

from calc_agent.cli.packaging import extension_files
from calc_agent.model.language import _, ngettext, speak

TRANSLATE = runpy.run_path(str(Path(__file__).parents[1] / "translate.py"))
LANGUAGES = TRANSLATE["languages"]()


@pytest.fixture(scope="module")
def texts():
    return list(TRANSLATE["source_texts"]())


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    speak("en-US")


def marks(text):
    """The placeholders with their formats, and how much is bold."""
    return {(name, spec) for _text, name, spec, _how in Formatter().parse(text) if name is not None}, text.count("**")


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_text_is_translated_and_the_compiled_catalog_is_current(language, texts):
    """If this fails, run translate.py."""
    catalog = TRANSLATE["updated"](language, texts)
    assert TRANSLATE["untranslated"](catalog) == []
    files = TRANSLATE["files"](language, catalog)
    assert [path.name for path, content in files.items() if path.read_bytes() != content] == []
    assert set(files) <= set(extension_files().values())


@pytest.mark.parametrize("language", LANGUAGES)
def test_translations_keep_their_placeholders(language, texts):
    speak(language)
    for text in texts:
        if isinstance(text, str):
            assert marks(_(text)) == marks(text), text
            continue
        assert marks(ngettext(*text, 1)) in map(marks, text), text
        for count in (2, 5, 21, 1_000_000):
            assert marks(ngettext(*text, count)) == marks(text[1]), text


@pytest.mark.parametrize(
    ("tag", "count", "shown"),
    [
        ("en-GB", 1234, "1,234 rows"),
        ("de", 1, "1 Zeile"),
        ("de-AT", 1234, "1\u202f234 Zeilen"),
        ("es-MX", 1234, "1\u202f234 filas"),
        ("fr-CA", 0, "0 ligne"),
        ("ru", 21, "21 строка"),
        ("ru", 1234, "1\u202f234 строки"),
        ("ru", 11, "11 строк"),
        ("zh-CN", 1234, "1,234 行"),
        ("zh-TW", 1234, "1,234 rows"),
        ("pt-BR", 1234, "1\u202f234 rows"),
    ],
)
def test_a_count_reads_as_the_user_expects(tag, count, shown):
    speak(tag)
    assert ngettext("{count:,} row", "{count:,} rows", count).format(count=count) == shown


def test_commas_in_the_users_own_text_stay():
    speak("de")
    assert _("{sheet}: {count:,}").format(sheet="1,234", count=1234) == "1,234: 1\u202f234"
