"""The event files that a command reads."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.progress import Report


@contextmanager
def event_files(options: argparse.Namespace, report: Report) -> Iterator[list[Path]]:
    """The files that were named, and with --index a copy of its events that lasts as long as the block."""
    if options.index is not None:
        from clickscape.pipeline.analysis.sources import fetched  # slow to load

        with fetched(options.index, options.url_filter, report, url_field=dict(options.column).get("url", "")) as copy:
            yield [*options.files, copy]
    elif options.url_filter:
        raise InputError("--url-filter needs --index. To keep some URLs of a file, use --include.")
    else:
        yield options.files
