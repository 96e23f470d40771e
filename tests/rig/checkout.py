"""A copy of the sources, for tests that build."""

import shutil
from pathlib import Path

from calc_agent.cli.packaging import extension_files

ROOT = Path(__file__).parents[2]


def copy_checkout(folder):
    others = [ROOT / "build.py", ROOT / "pyproject.toml", ROOT / "tests/rig/sales.py", *ROOT.glob("README*")]
    for source in [*extension_files().values(), *others]:
        copy = folder / source.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    return folder
