"""Shows a run as it goes: a bar on a terminal, and an occasional line in a log."""

import time
from typing import Any

from rich import progress
from rich.console import Console
from rich.table import Column
from rich.text import Text

from harness.runner.listener import Listener

LOG_SECONDS = 10
MAX_DATA_LINES = 20


class Progress(Listener):
    def __init__(self, console: Console) -> None:
        self._console, self._errors = console, Console(stderr=True, highlight=False)
        self._bar = progress.Progress(
            progress.BarColumn(20),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn(
                "{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)
            ),
            console=console,
            transient=True,
            expand=True,
            refresh_per_second=2,  # Drawing takes a core from whatever is being timed.
            disable=not console.is_terminal,
        )
        self._task = self._bar.add_task("reading", total=None)
        self._told: set[str] = set()
        self._logged = time.monotonic()

    def __enter__(self) -> "Progress":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def read(self, name: str, summary: str) -> None:
        line = summary if summary.startswith(name) else f"{name}: {summary}"
        if line not in self._told and len(self._told) < MAX_DATA_LINES:
            self._told.add(line)
            self.note(line)

    def note(self, text: str) -> None:
        self._console.print(
            Text(text), width=min(self._console.width, 100) if self._console.is_terminal else 100
        )

    def planned(self, total: int, reused: int) -> None:
        self._bar.update(self._task, total=total, completed=reused)
        if reused:
            self.note(f"{reused} of {total} rows are already measured.")

    def working(self, text: str) -> None:
        self._bar.update(self._task, description=text)
        if self._bar.disable and time.monotonic() - self._logged > LOG_SECONDS:
            self._logged, task = time.monotonic(), self._bar.tasks[0]
            self._errors.print(Text(f"{task.completed:.0f}/{task.total} {text}"), soft_wrap=True)

    def finished(self, row: dict[str, Any]) -> None:
        self._bar.advance(self._task)
