"""What a run tells whoever is watching."""

from typing import Any


class Listener:
    """Ignores everything."""

    def read(self, name: str, summary: str) -> None: ...

    def note(self, text: str) -> None: ...

    def planned(self, total: int, reused: int) -> None: ...

    def working(self, text: str) -> None: ...

    def finished(self, row: dict[str, Any]) -> None: ...
