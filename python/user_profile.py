"""What Calc Agent keeps in the user's LibreOffice profile."""

from __future__ import annotations

from pathlib import Path

import uno

from .interop import properties, service


def own_folder() -> Path:
    """Where settings, conversations and logs are. Only the user can read it."""
    profile = service("com.sun.star.util.PathSubstitution").getSubstituteVariableValue("user")
    folder = Path(uno.fileUrlToSystemPath(profile), "calc-agent")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def change_setting(path: str, name: str, value: object) -> None:
    node = service("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationUpdateAccess", properties(nodepath=path)
    )
    node.setPropertyValue(name, value)
    node.commitChanges()
