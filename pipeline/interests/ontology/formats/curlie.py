"""Curlie's archive: for each part of the directory, a table of its sites and one of its categories."""

import tarfile
from collections.abc import Iterator

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.table import File
from clickscape.pipeline.interests.ontology.entries import Row
from clickscape.pipeline.interests.ontology.formats.lines import lines_of
from clickscape.pipeline.progress import Progress, silent

CREDIT = (
    "With content from Curlie.org - the largest human-edited directory of the web. "
    "Contribute by submitting a website or becoming an editor."
)
SITES = "-c.tsv"  # url, title, description, category id
CATEGORIES = "-s.tsv"  # id, path, and more


def claims(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def rows(file: File, progress: Progress) -> Iterator[Row]:
    """Yield a row for each site. Members are read in place in the archive, so their names never become paths."""
    size = file.path.stat().st_size
    with file.path.open("rb") as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        sites, categories = (_members(archive, ending, file.name) for ending in (SITES, CATEGORIES))
        paths = {fields[0]: fields[1] for fields in _records(archive, categories, silent) if len(fields) > 1}
        for fields in _records(archive, sites, lambda _: progress(stream.tell() / size)):
            if len(fields) != 4:
                yield "wrong number of fields"
            elif (category := paths.get(fields[3])) is None:
                yield "unknown category id"
            else:
                yield fields[0], fields[1], fields[2], category


def _members(archive: tarfile.TarFile, ending: str, name: str) -> list[tarfile.TarInfo]:
    """Return the files with this ending, without links and the `._` companions that macOS adds."""
    files = (member for member in archive.getmembers() if member.isfile() and "/._" not in f"/{member.name}")
    if not (members := [member for member in files if member.name.endswith(ending)]):
        raise InputError(
            f"{name} is not Curlie's archive: it has no member such as rdf-Arts{ending}. "
            "If it holds a folder tree of documents, unpack it and import the folder."
        )
    return members


def _records(archive: tarfile.TarFile, members: list[tarfile.TarInfo], progress: Progress) -> Iterator[list[str]]:
    for member in members:
        if stream := archive.extractfile(member):
            lines = (line.rstrip("\r") for line in lines_of(stream, member.size, progress))
            yield from (line.split("\t") for line in lines if line)
