"""How a tool is declared. Its schema, checks, permission class, step label and reference page all come from here."""

from __future__ import annotations

import inspect
from dataclasses import MISSING, field, fields, is_dataclass
from functools import lru_cache
from typing import Any, Literal, cast, get_args, get_origin

from .codec import Message, field_types

Access = Literal["read", "edit", "code", "import"]
Consent = Literal["unprotect", "links", "unconfined", "recalculate"]
"""What always needs a person, whatever the preset."""

_TYPES = {bool: "boolean", int: "integer", float: "number"}


def arg(about: str = "", default: Any = MISSING, *, holds: Literal["", "address", "formula", "sheet"] = "") -> Any:
    """An argument, required unless it has a default.

    `holds` marks text, at any depth of lists, that is a range, may be a formula or names a sheet. It is carried past
    the rows, columns and sheet names that the user changed after the model last looked.
    """
    about_it = {"about": about, "holds": holds}
    if isinstance(default, list):
        return field(default_factory=list, metadata=about_it)
    return field(default=default, metadata=about_it)


class Tool(Message):
    """A frozen dataclass whose fields are the arguments and whose docstring is what the model reads.

    A tool is named after its module in `model.tools`. Checks that need no workbook go in `__post_init__`.
    """

    can_read = False
    """Whether the tool is offered where nothing may be changed."""

    @classmethod
    def tool(cls) -> str:
        return cls.__module__.rpartition(".")[2]

    @classmethod
    def only_reads(cls) -> bool:
        """A tool that has its own `access` does more in some of its forms."""
        return cls.can_read and cls.access is Tool.access

    def access(self) -> Access:
        return "read" if self.can_read else "edit"

    def label(self) -> str:
        """The step in the user's words, such as "Write Sales!A1:C9"."""
        raise NotImplementedError

    def stands_alone(self) -> bool:
        """Whether this edit cannot share a transaction with others."""
        return False

    def is_drastic(self) -> bool:
        """Whether even the Open preset asks first."""
        return False


def declaration(tool: type[Tool]) -> dict[str, Any]:
    description = " ".join((inspect.getdoc(tool) or "").split())
    return {"name": tool.tool(), "description": description, "parameters": _schema(tool)}


def _schema(hint: Any) -> dict[str, Any]:
    """Only the keywords that every provider accepts: no unions, references, defaults or bounds."""
    if get_origin(hint) is list:
        return {"type": "array", "items": _schema(get_args(hint)[0])}
    if get_origin(hint) is Literal:
        return {"type": "string", "enum": list(get_args(hint))}
    return _object_schema(cast(Any, hint)) if is_dataclass(hint) else {"type": _TYPES.get(hint, "string")}


@lru_cache(maxsize=None)
def _object_schema(hint: Any) -> dict[str, Any]:
    properties, required = {}, []
    for argument in fields(hint):
        about, schema = argument.metadata.get("about"), _schema(field_types(hint)[argument.name])
        properties[argument.name] = {**schema, "description": about} if about else schema
        if argument.default is MISSING and argument.default_factory is MISSING:
            required.append(argument.name)
    return {"type": "object", "properties": properties, **({"required": required} if required else {})}
