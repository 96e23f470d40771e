from pathlib import Path

import pytest

from rig import uno


@pytest.fixture
def kept(office):
    """Gives the version files written since the test began."""
    profile = office.service("com.sun.star.util.PathSubstitution").getSubstituteVariableValue("user")
    root = Path(uno.fileUrlToSystemPath(profile), "calc-agent", "versions")
    before = set(root.glob("*/*"))
    return lambda: sorted(path for path in set(root.glob("*/*")) - before if path.suffix != ".json")
