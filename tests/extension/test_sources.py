"""What the office's own Python must be able to run, and what the locks must hold."""

import ast
import re
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from calc_agent.office.environment import PYTHON_VERSION

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
ENGINE_SIDE = {"agent", "sandbox", "cli"}
WITHOUT_PACKAGES = [
    *(path for path in (ROOT / "python").rglob("*.py") if path.relative_to(ROOT).parts[1] not in ENGINE_SIDE),
    *(ROOT / "oxt").glob("*.py"),
    *(ROOT / "python" / "cli" / f"{name}.py" for name in ("installation", "packaging", "profile")),
    ROOT / "tests" / "rig" / "sales.py",
]
# Some builds of the office lack sqlite3; the others came after Python 3.8.
ALLOWED = sys.stdlib_module_names - {"sqlite3", "tomllib", "zoneinfo", "graphlib"} | {"uno", "unohelper", "com"}
NEWER_NAMES = {"removeprefix", "removesuffix", "is_relative_to", "with_stem", "pairwise", "bit_count", "cache"}
NEWER_KEYWORDS = {("zip", "strict"), ("dataclass", "slots"), ("dataclass", "kw_only"), ("field", "kw_only")}


def faults(path):
    for node in ast.walk(ast.parse(path.read_text(), str(path), feature_version=(3, 8))):
        if isinstance(node, ast.Import):
            yield from {alias.name.partition(".")[0] for alias in node.names} - ALLOWED
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from {node.module.partition(".")[0]} - ALLOWED
            yield from {alias.name for alias in node.names} & NEWER_NAMES
        elif isinstance(node, ast.Attribute):
            yield from {node.attr} & NEWER_NAMES - {"cache"}
        elif isinstance(node, ast.Call):
            yield from {(ast.unparse(node.func), keyword.arg) for keyword in node.keywords} & NEWER_KEYWORDS


def pins(lock):
    return dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / lock).read_text(), re.MULTILINE))


def unmet(requirements, lock):
    pinned = pins(lock)
    wanted = {
        canonicalize_name(requirement.name): requirement.specifier for requirement in map(Requirement, requirements)
    }
    return {name for name, versions in wanted.items() if name not in pinned or pinned[name] not in versions}


def test_the_office_side_needs_only_the_standard_library_of_python_3_8():
    assert [(str(path.relative_to(ROOT)), fault) for path in WITHOUT_PACKAGES for fault in faults(path)] == []


def test_the_locks_follow_pyproject():
    """If this fails, run .ci/update-locks."""
    needed = PROJECT["project"]["dependencies"]
    assert unmet(needed + PROJECT["dependency-groups"]["dev"], "tests/requirements.txt") == set()
    assert unmet(needed, "python/office/locks/engine.txt") == {"mcp"}
    assert pins("python/office/locks/engine.txt").items() <= pins("tests/requirements.txt").items()


def test_the_locks_hold_only_versions_and_hashes():
    for lock in [*(ROOT / "python/office/locks").iterdir(), ROOT / "tests/requirements.txt"]:
        assert re.fullmatch(r"([\w.-]+==[^/\n]+\n( +--hash=sha256:\w{64}( \\)?\n)+)+", lock.read_text()), lock


def test_the_extension_has_the_version_of_the_package():
    assert ElementTree.parse(ROOT / "description.xml").find("{*}version").get("value") == PROJECT["project"]["version"]


def test_the_engine_gets_the_python_that_the_tests_run_on():
    assert (ROOT / ".python-version").read_text().strip() == PYTHON_VERSION
    assert PROJECT["project"]["requires-python"] == f">={PYTHON_VERSION}"
