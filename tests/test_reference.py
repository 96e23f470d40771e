"""The declarations against the rules that every provider sets, and `docs/tools.md` against the declarations.

`python tests/test_reference.py` writes that page anew.
"""

import json
from pathlib import Path

from calc_agent.model.calls import declaration
from calc_agent.model.tools import TOOLS

PAGE = Path(__file__).parents[1] / "docs" / "tools.md"
HEAD = """# Tools

The tools as the model gets them; `calc-agent tools` prints the same as JSON. Arguments in bold are required. A bare
range means the sheet that was active when the question was asked. This page is written by `tests/test_reference.py`.
"""


def kind(schema):
    if "enum" in schema:
        return ", ".join(f"`{word}`" for word in schema["enum"])
    return f"list of {kind(schema['items'])}" if schema["type"] == "array" else schema["type"]


def arguments(schema, prefix=""):
    for name, argument in schema.get("properties", {}).items():
        shown = f"**`{prefix}{name}`**" if name in schema.get("required", ()) else f"`{prefix}{name}`"
        yield f"| {shown} | {kind(argument)} | {argument.get('description', '').replace('|', '&#124;')} |"
        yield from arguments(argument.get("items", argument), f"{prefix}{name}.")


def page():
    lines = [HEAD]
    for tool in map(declaration, TOOLS.values()):
        table = ["| Argument | Type | Meaning |", "|---|---|---|", *arguments(tool["parameters"])]
        lines += [f"## {tool['name']}\n", f"{tool['description']}\n", *table, ""]
    return "\n".join(lines)


def check_portable(schema):
    assert schema.keys() <= {"type", "description", "properties", "required", "items", "enum"}
    assert schema["type"] != "array" or "items" in schema
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        check_portable(inner)


def test_schemas_use_only_what_every_provider_takes():
    for tool in map(declaration, TOOLS.values()):
        assert 0 < len(tool["description"]) < 1024
        check_portable(json.loads(json.dumps(tool["parameters"])))


def test_the_reference_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run: python tests/test_reference.py"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
