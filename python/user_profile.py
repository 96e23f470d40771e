"""The user's LibreOffice profile: Calc Agent's folder in it, and the office's own settings."""

from __future__ import annotations

from pathlib import Path

import uno

from .interop import configuration, properties, service
from .model.language import speak


def own_folder() -> Path:
    """Where settings, conversations and logs are. Only the user can read it."""
    profile = service("com.sun.star.util.PathSubstitution").getSubstituteVariableValue("user")
    folder = Path(uno.fileUrlToSystemPath(profile), "calc-agent")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def speak_office_language() -> str:
    """Call this before showing a text. The command line never does, and so stays English."""
    language = configuration("/org.openoffice.Setup/L10N").ooLocale or "en-US"
    speak(language)
    return language


def change_setting(path: str, name: str, value: object) -> None:
    node = service("com.sun.star.configuration.ConfigurationProvider").createInstanceWithArguments(
        "com.sun.star.configuration.ConfigurationUpdateAccess", properties(nodepath=path)
    )
    node.setPropertyValue(name, value)
    node.commitChanges()
