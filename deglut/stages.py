"""Showing in the terminal which stage an analysis has reached."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def stages_shown() -> Iterator[Callable[[str], None]]:
    """It has no spinner, because that takes a thread, and the analysis could then not fork."""
    from rich.console import Console
    from rich.live import Live

    with Live("starting ...", console=Console(stderr=True), auto_refresh=False, transient=True) as line:
        yield lambda stage: line.update(f"{stage} ...", refresh=True)
