"""The extension's UNO components. The office runs this file at registration, and for Calc's first window.

So it imports next to nothing, and the product only on use.
"""

from __future__ import annotations

import os
import sys

import unohelper
from com.sun.star.task import XJob, XJobExecutor
from com.sun.star.ui import XContextMenuInterceptor, XUIElementFactory

TYPE_CHECKING = False  # Importing `typing` would add to Calc's start.
if TYPE_CHECKING:
    from typing import Any


def package_folder() -> str:
    return os.path.join(os.path.dirname(os.path.dirname(package_folder.__code__.co_filename)), "python")


def load(module: str) -> Any:
    """All extensions share one interpreter, so `python/` gets the name `calc_agent` and `sys.path` stays as it is."""
    import importlib.util

    if "calc_agent" not in sys.modules:
        spec = importlib.util.spec_from_file_location("calc_agent", os.path.join(package_folder(), "__init__.py"))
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
        load("office.deck").ask(question)


class Sidebar(Component, XUIElementFactory):
    """Makes the panel, and takes the commands of the menus, the toolbar and the shortcut."""

    def createUIElement(self, url: str, arguments: tuple[Any, ...]) -> Any:
        return load("office.sidebar").create(url, arguments)

    def trigger(self, command: str) -> None:
        deck = load("office.deck")
        {"toggle": deck.toggle, "selection": deck.ask_about_selection}[command]()


def document_of(job: tuple[Any, ...]) -> Any:
    environment = next(argument.Value for argument in job if argument.Name == "Environment")
    return next(entry.Value for entry in environment if entry.Name == "Model")


class Interceptor(unohelper.Base, XContextMenuInterceptor):
    def notifyContextMenuExecute(self, event: Any) -> Any:
        return load("office.cell_menu").extend(event.ActionTriggerContainer)


class CellMenu(Component, XJob):
    """Runs for each new window. Jobs are told only the workbook, so its other windows must not get a second entry."""

    interceptor = Interceptor()

    def execute(self, arguments: tuple[Any, ...]) -> None:
        for controller in document_of(arguments).getControllers():
            controller.releaseContextMenuInterceptor(self.interceptor)
            controller.registerContextMenuInterceptor(self.interceptor)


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
        if load("bridge.prompts.answers").known_answers(document):
            load("bridge.prompts.cells").drop_unused_answers(document)


def Prompt(context: object) -> object:
    """Not offered as a `sheet.AddIn`, which would load it whenever Calc starts. Registration lacks its interface."""
    return load("bridge.prompts.function").Function()


class Registration(unohelper.ImplementationHelper):
    def writeRegistryInfo(self, key: Any, manager: Any) -> Any:
        """Compiling now spares the panel's first opening. The command line's copy is used once, and not installed."""
        if "uno_packages" in package_folder():
            import compileall

            compileall.compile_dir(package_folder(), quiet=2)
        return super().writeRegistryInfo(key, manager)


g_ImplementationHelper = Registration()
for component in (Headless, Agent, Sidebar, CellMenu, Functions, Saving, Prompt):
    name = f"org.calcagent.{component.__name__}"
    g_ImplementationHelper.addImplementation(component, name, (name,))
