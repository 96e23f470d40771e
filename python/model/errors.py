"""Failures that are expected, and whose text tells the reader what to do next."""


class Refusal(Exception):
    """A request that cannot be carried out. The text names the place, the cause and the next move."""


class OutOfScope(Refusal):
    """A request for a sheet that the user has not chosen."""

    def __init__(self, sheet: str) -> None:
        super().__init__(f"The sheet {sheet!r} is not among the sheets that the user chose. Ask them to add it.")
        self.sheet = sheet


class Disconnected(Exception):
    """The process at the other end of the wire is gone."""
