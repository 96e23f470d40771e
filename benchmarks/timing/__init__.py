"""The parts of `speed.py`. `books`, `jobs` and `inside` also run in the office, so they need only `uno`."""
