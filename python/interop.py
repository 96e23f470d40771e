"""The plain parts of talking to UNO, for the bridge, the panel and the office."""

from __future__ import annotations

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


def new_document(**options: object) -> Uno:
    desktop = service("com.sun.star.frame.Desktop")
    return desktop.loadComponentFromURL("private:factory/scalc", "_blank", 0, properties(**options))


def configuration(path: str) -> Uno:
    """A node of the office's settings, for reading."""
    return service("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationAccess", properties(nodepath=path)
    )
