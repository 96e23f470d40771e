"""The extension's UNO components. The office runs this file at registration, so the product is imported on use."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

import unohelper
from com.sun.star.task import XJobExecutor


def load(module: str) -> Any:
    """All extensions share one interpreter, so `python/` gets the name `calc_agent` and `sys.path` stays as it is."""
    if "calc_agent" not in sys.modules:
        start = Path(load.__code__.co_filename).parents[1] / "python" / "__init__.py"
        spec = importlib.util.spec_from_file_location("calc_agent", start)
        assert spec
        sys.modules["calc_agent"] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"calc_agent.{module}")


class Headless(unohelper.Base, XJobExecutor):
    def __init__(self, context: object) -> None:
        pass

    def trigger(self, argument: str) -> None:
        load("office.headless").serve()


g_ImplementationHelper = unohelper.ImplementationHelper()
g_ImplementationHelper.addImplementation(Headless, "org.calcagent.Headless", ("org.calcagent.Headless",))
