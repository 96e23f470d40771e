"""Log files that never grow past a megabyte, with one older file beside each."""

from __future__ import annotations

import logging
import os
from functools import lru_cache
from logging.handlers import RotatingFileHandler

from ..user_profile import own_folder

engine_log = logging.getLogger("calc_agent.engine")

_BYTES = 1_000_000


@lru_cache(maxsize=None)
def keep_logs() -> None:
    for log, name in ((logging.getLogger("calc_agent"), "office.log"), (engine_log, "engine.log")):
        handler = RotatingFileHandler(own_folder() / name, maxBytes=_BYTES, backupCount=1, encoding="utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)
        if os.environ.get("CALC_AGENT_DEBUG"):
            log.addHandler(logging.StreamHandler())
        log.setLevel(logging.INFO)
        log.propagate = False  # The root logger belongs to all extensions.
