"""Telling the user which long step is running."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

_console = Console(markup=False, highlight=False, soft_wrap=True)


def say(text: str) -> None:
    _console.print(text)


@contextmanager
def step(title: str) -> Iterator[Callable[[str], None]]:
    """Show a spinner in a terminal and plain lines elsewhere. Yields a way to report detail."""
    started = time.monotonic()
    say(f"{title} ...")
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    live = _console.is_terminal
    with Progress(*columns, console=_console, transient=True, disable=not live) as progress:
        task = progress.add_task("")
        yield lambda text: progress.update(task, description=text) if live else say(f"  {text}")
    say(f"  done in {time.monotonic() - started:.0f} s")
