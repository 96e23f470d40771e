"""The parts of `speed.py`. `books`, `jobs` and `inside` also run in the office, so they need only `uno`."""

import sys

from rig import uno

sys.modules.setdefault("uno", uno)  # The jobs are also imported within the office, which has the real one.
