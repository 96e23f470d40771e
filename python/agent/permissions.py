"""Whether a call may run, must be asked about, or is denied."""

from ..model.calls import Access, Tool
from ..model.settings import Preset, Ruling, Settings

PRESETS: dict[Preset, dict[Access, Ruling]] = {
    "paranoid": {"read": "deny", "edit": "deny", "code": "deny", "import": "deny"},
    "guarded": {"read": "ask", "edit": "ask", "code": "ask", "import": "ask"},
    "cautious": {"read": "allow", "edit": "ask", "code": "ask", "import": "ask"},
    "open": {"read": "allow", "edit": "allow", "code": "allow", "import": "ask"},
    "full": {"read": "allow", "edit": "allow", "code": "allow", "import": "allow"},
}


def ruling(settings: Settings, call: Tool) -> Ruling:
    if settings.review and call.access() in ("edit", "import"):
        return "deny"
    if call.tool() in settings.overrides:
        return settings.overrides[call.tool()]
    if settings.preset == "open" and call.is_drastic():
        return "ask"
    return PRESETS[settings.preset][call.access()]
