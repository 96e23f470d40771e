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
        return bool(_properties(document).PropertySetInfo.hasPropertyByName(self.name))

    def read(self, document: Uno) -> Any:
        """None if it is missing, damaged or of another version."""
        stored = self._stored(document)
        return stored.get("content") if stored.get("version") == self.version else None

    def is_newer(self, document: Uno) -> bool:
        """Such a one must be left as it is."""
        return bool(self._stored(document).get("version", self.version) != self.version)

    def write(self, document: Uno, content: object) -> None:
        """Empty content removes it."""
        own = _properties(document)
        if self.is_in(document):
            own.removeProperty(self.name)
        if content:
            own.addProperty(self.name, _REMOVABLE, json.dumps({"version": self.version, "content": content}))

    def _stored(self, document: Uno) -> dict[str, Any]:
        try:
            stored = json.loads(str(_properties(document).getPropertyValue(self.name))) if self.is_in(document) else {}
        except ValueError:
            return {}
        return stored if isinstance(stored, dict) else {}


def _properties(document: Uno) -> Uno:
    return document.DocumentProperties.UserDefinedProperties
