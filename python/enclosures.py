"""What is kept in a workbook beside its cells: JSON with a version, in a custom property of the document."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from .interop import Uno

_REMOVABLE = 128  # PropertyAttribute


@dataclass(frozen=True)
class Enclosure:
    name: str
    version: int

    def is_in(self, document: Uno) -> bool:
        return bool(read_property(document, self.name))

    def read(self, document: Uno) -> Any:
        """None if it is missing, damaged or of another version."""
        stored = self._stored(document)
        return stored.get("content") if stored.get("version") == self.version else None

    def is_newer(self, document: Uno) -> bool:
        """Such a one must be left as it is."""
        return bool(self._stored(document).get("version", self.version) != self.version)

    def write(self, document: Uno, content: object) -> None:
        """Empty content removes it."""
        write_property(
            document, self.name, json.dumps({"version": self.version, "content": content}) if content else ""
        )

    def _stored(self, document: Uno) -> dict[str, Any]:
        try:
            stored = json.loads(read_property(document, self.name))
        except ValueError:  # Also where there is none.
            return {}
        return stored if isinstance(stored, dict) else {}


def read_property(document: Uno, name: str) -> str:
    own = document.DocumentProperties.UserDefinedProperties
    return str(own.getPropertyValue(name)) if own.PropertySetInfo.hasPropertyByName(name) else ""


def write_property(document: Uno, name: str, text: str) -> None:
    """An empty text removes it."""
    own = document.DocumentProperties.UserDefinedProperties
    if own.PropertySetInfo.hasPropertyByName(name):
        own.removeProperty(name)
    if text:
        own.addProperty(name, _REMOVABLE, text)
