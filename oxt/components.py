"""The extension's UNO components. The office runs this file at registration, so the product is imported on use."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

import unohelper
from com.sun.star.task import XJob, XJobExecutor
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


def document_of(job: tuple[Any, ...]) -> Any:
    environment = next(argument.Value for argument in job if argument.Name == "Environment")
    return next(entry.Value for entry in environment if entry.Name == "Model")


class Functions(Component, XJob):
    """Runs for each workbook that is opened, so nothing is imported unless it has functions of its own."""

    def execute(self, arguments: tuple[Any, ...]) -> None:
        document = document_of(arguments)
        if any(name.startswith("fn_") for name in document.NamedRanges.ElementNames):
            load("office.functions").follow(document)


class Saving(Component, XJob):
    """Runs before a workbook is saved."""

    def execute(self, arguments: tuple[Any, ...]) -> None:
        document = document_of(arguments)
        if load("bridge.prompts.answers").has_answers(document):
            load("bridge.prompts.cells").drop_unused_answers(document)


def Prompt(context: object) -> object:
    """Not offered as a `sheet.AddIn`, which would start Python with Calc. Its interface is unknown at registration."""
    return load("bridge.prompts.function").Function()


g_ImplementationHelper = unohelper.ImplementationHelper()
for component in (Headless, Agent, Sidebar, Functions, Saving, Prompt):
    name = f"org.calcagent.{component.__name__}"
    g_ImplementationHelper.addImplementation(component, name, (name,))
