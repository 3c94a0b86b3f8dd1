"""Progress on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from clickscape.pipeline.progress import Report, silent


@contextmanager
def progress_bar() -> Iterator[Report]:
    """A bar on a terminal, which leaves no trace. Elsewhere nothing, so that logs and pipes stay clean."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda step, share: bar.update(task, description=step, completed=share)
