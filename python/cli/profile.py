"""A LibreOffice profile of our own, apart from the user's. Standard library only."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from pathlib import Path

_ALWAYS = {
    # No lock file is left beside a workbook, and the user's own office may have it open.
    "/org.openoffice.Office.Common/Misc/UseLocking": "false",
    # No greetings. An office that takes itself for newly upgraded also tests its graphics, even without a window.
    "/org.openoffice.Office.Common/Misc/FirstRun": "false",
    "/org.openoffice.Office.Common/Misc/ShowTipOfTheDay": "false",
    "/org.openoffice.Setup/Product/ooSetupLastVersion": "99.9",
    "/org.openoffice.Office.UI.Infobar/Enabled/Donate": "false",
    "/org.openoffice.Office.UI.Infobar/Enabled/GetInvolved": "false",
    "/org.openoffice.Office.UI.Infobar/Enabled/WhatsNew": "false",
}


def create_profile(folder: Path, settings: Mapping[str, str] = {}) -> str:
    """`settings` maps the full path of each setting to its value. Returns the office's argument for the profile."""
    items = "".join(
        f'<item oor:path="{path.rpartition("/")[0]}"><prop oor:name="{path.rpartition("/")[2]}" oor:op="fuse">'
        f"<value>{escape(value)}</value></prop></item>"
        for path, value in {**_ALWAYS, **settings}.items()
    )
    (folder / "user").mkdir(parents=True, exist_ok=True)
    (folder / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', encoding="utf-8"
    )
    return f"-env:UserInstallation={folder.as_uri()}"
