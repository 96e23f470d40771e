"""The plain parts of talking to UNO, for the bridge, the panel and the office."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import uno

Uno = Any
"""A UNO object. Its interfaces are known only at run time."""


def service(name: str) -> Uno:
    context = uno.getComponentContext()
    return context.ServiceManager.createInstanceWithContext(name, context)


def struct(name: str, /, **members: object) -> Uno:
    """`name` is relative to `com.sun.star`, as in `struct("awt.Size", Width=1, Height=2)`."""
    return uno.createUnoStruct(f"com.sun.star.{name}", **members)


def properties(**values: object) -> tuple[Uno, ...]:
    return tuple(struct("beans.PropertyValue", Name=name, Value=value) for name, value in values.items())


def enum(name: str, value: str) -> Uno:
    """`name` is relative to `com.sun.star`."""
    return uno.Enum(f"com.sun.star.{name}", value)


def desktop() -> Uno:
    return service("com.sun.star.frame.Desktop")


def new_document(**options: object) -> Uno:
    return desktop().loadComponentFromURL("private:factory/scalc", "_blank", 0, properties(**options))


def open_inert(url: str, **options: object) -> Uno:
    """A document in which no macro runs and no link is updated, or None."""
    return desktop().loadComponentFromURL(
        url, "_blank", 0, properties(MacroExecutionMode=0, UpdateDocMode=0, **options)
    )


def file_of(document: Uno) -> Path | None:
    """Its own file, if that is a local one and still there."""
    path = Path(uno.fileUrlToSystemPath(document.URL)) if document.URL.startswith("file:") else None
    return path if path and path.is_file() else None


def set_modified(document: Uno, modified: bool) -> None:
    """Setting the flag that it already has would tell every listener of a change."""
    if document.isModified() != modified:
        document.setModified(modified)


def configuration(path: str) -> Uno:
    """A node of the office's settings, for reading."""
    return service("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationAccess", properties(nodepath=path)
    )
