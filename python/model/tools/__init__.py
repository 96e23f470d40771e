"""One module declares each tool: the `Tool` class named after it, so `run_code.RunCode`."""

from __future__ import annotations

from importlib import import_module
from pkgutil import iter_modules

from ..calls import Tool

TOOLS: dict[str, type[Tool]] = {
    name: getattr(import_module(f"{__name__}.{name}"), name.title().replace("_", ""))
    for name in sorted(module.name for module in iter_modules(__path__))
}
