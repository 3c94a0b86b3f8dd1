"""Small files of one layout, such as the days of an export, read as one table.

Opening and planning a table takes some 50 ms, which for a small file is far more than reading it.
"""

from collections import defaultdict
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.columns.exports import flattened, table_words
from clickscape.pipeline.ingest.files.opening import claimed
from clickscape.pipeline.ingest.table import File, IsKnown, Table

FEWEST_FILES = 8  # fewer are read one by one, in under half a second
LARGEST_FILE = 16 * 2**20  # bytes; a larger one takes longer to read than to open
WAITING_BYTES = 2**27  # of small files that are set aside at a time, as some are unpacked copies


@dataclass(frozen=True)
class Bundle:
    """Files that their format's `layout` finds alike. Those of text are in UTF-8."""

    files: tuple[File, ...]

    @property
    def name(self) -> str:
        return self.files[0].name

    def open(self, scratch: Path, database: DuckDBPyConnection, is_known: IsKnown) -> Table:
        kind, _ = claimed(self.files[0], is_known)
        table = kind.open_together(self.files, File(self.name, scratch / "together", scratch), database, is_known)
        return flattened(table, database)

    def halves(self) -> list["File | Bundle"]:
        """Smaller parts to try if the whole cannot be read, so that the fault is told of the file that has it."""
        middle = len(self.files) // 2
        return [part for half in (self.files[:middle], self.files[middle:]) for part in _bundled(half)]


def bundled(files: Iterator[File], scratch: Path, is_known: IsKnown) -> Generator[File | Bundle, None, None]:
    """Yield the files in order, but with those that are small and alike as a bundle, in the place of the first.

    As with `opening.parts`, a copy in `scratch` need only last until the next is asked for.
    """
    while True:
        with TemporaryDirectory(dir=scratch) as folder:
            keep = partial(_kept, scratch, (Path(folder, str(number)) for number in count()))
            waiting, room = list[File](), WAITING_BYTES
            while (file := next(files, None)) and (size := file.path.stat().st_size) <= min(LARGEST_FILE, room):
                waiting.append(keep(file))
                room -= size
            yield from _grouped(waiting, keep, is_known) if len(waiting) >= FEWEST_FILES else waiting
        if file is None:
            return
        yield file


def _kept(scratch: Path, places: Iterator[Path], file: File) -> File:
    """Move a copy to where the next will not overwrite it."""
    return replace(file, path=file.path.replace(next(places))) if file.path.is_relative_to(scratch) else file


def _grouped(files: list[File], keep: Callable[[File], File], is_known: IsKnown) -> Iterator[File | Bundle]:
    alike = defaultdict[Hashable, dict[int, File]](dict)
    for number, file in enumerate(files):
        with suppress(InputError, OSError):  # it is raised again in the file's turn
            kind, readable = claimed(file, is_known)
            readable = readable if readable.path == file.path else keep(readable)
            if (layout := kind.layout(readable, is_known)) is not None:
                alike[kind, layout, table_words(file.name)][number] = readable
    groups = [group for group in alike.values() if len(group) >= FEWEST_FILES]
    bundles, taken = {min(group): Bundle(tuple(group.values())) for group in groups}, set().union(*groups)
    return (bundles.get(number, file) for number, file in enumerate(files) if number in bundles or number not in taken)


def _bundled(files: tuple[File, ...]) -> Iterable[File | Bundle]:
    return files if len(files) < FEWEST_FILES else [Bundle(files)]
