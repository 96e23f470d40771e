import os
import subprocess
import sys
from pathlib import Path

import pytest

from rig.book import Book

PROGRAM = str(Path(sys.executable).with_name("calc-agent"))


@pytest.fixture
def environment(tmp_path):
    """With no provider, neither from the environment nor from the user's own profile."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "CALC_AGENT_MODEL"))}
    return {**own, "XDG_CONFIG_HOME": str(tmp_path / "configuration")}


@pytest.fixture
def program():
    return PROGRAM


@pytest.fixture
def run(environment):
    def run(*arguments, input="", **more):
        command = [PROGRAM, *map(str, arguments)]
        return subprocess.run(command, input=input, capture_output=True, text=True, env=environment | more)

    return run


@pytest.fixture
def read_back(office):
    """Opens a file that a command wrote."""
    opened = []

    def read_back(path):
        opened.append(Book(office, office.open(path.as_uri(), MacroExecutionMode=0)))
        return opened[-1]

    yield read_back
    for book in opened:
        book.close()
