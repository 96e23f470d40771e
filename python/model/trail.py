"""What a version keeps of one transaction, so that it can be made again."""

from dataclasses import dataclass
from typing import List, Optional

from .calls import Consent, Tool


@dataclass(frozen=True)
class Made:
    """`home` is the sheet that bare ranges meant, and `scope` the sheets that were chosen."""

    edits: List[Tool]
    consents: List[Consent]
    home: str
    scope: Optional[List[str]] = None
