"""The sandbox's own program, started by its path: `main.py parent` or `main.py worker`."""

import sys
from importlib import import_module, util
from pathlib import Path

if __name__ == "__main__":
    # In the extension the package lies in a folder that is not on the path.
    _spec = util.spec_from_file_location("calc_agent", Path(__file__).parents[1] / "__init__.py")
    assert _spec
    sys.modules["calc_agent"] = util.module_from_spec(_spec)
    getattr(import_module("calc_agent.sandbox.serving"), sys.argv[1])()
