"""The extension's UNO components. The office runs this file at registration, so the product is imported on use."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

import unohelper
from com.sun.star.task import XJobExecutor
from com.sun.star.ui import XUIElementFactory


def load(module: str) -> Any:
    """All extensions share one interpreter, so `python/` gets the name `calc_agent` and `sys.path` stays as it is."""
    if "calc_agent" not in sys.modules:
        start = Path(load.__code__.co_filename).parents[1] / "python" / "__init__.py"
        spec = importlib.util.spec_from_file_location("calc_agent", start)
        assert spec
        sys.modules["calc_agent"] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"calc_agent.{module}")


class Component(unohelper.Base, XJobExecutor):
    def __init__(self, context: object) -> None:
        pass


class Headless(Component):
    def trigger(self, argument: str) -> None:
        load("office.headless").serve()


class Agent(Component):
    """For macros: `createUnoService("org.calcagent.Agent").trigger("question")`."""

    def trigger(self, question: str) -> None:
        load("office.sidebar").ask(question)


class Sidebar(Component, XUIElementFactory):
    """Makes the panel, and takes the commands of the menus, the toolbar and the shortcut."""

    def createUIElement(self, url: str, arguments: tuple[Any, ...]) -> Any:
        return load("office.sidebar").create(url, arguments)

    def trigger(self, command: str) -> None:
        sidebar = load("office.sidebar")
        {"toggle": sidebar.toggle, "selection": sidebar.ask_about_selection}[command]()


g_ImplementationHelper = unohelper.ImplementationHelper()
for component in (Headless, Agent, Sidebar):
    name = f"org.calcagent.{component.__name__}"
    g_ImplementationHelper.addImplementation(component, name, (name,))
