"""Files that users ask for. A CSV opens in a spreadsheet as text, never as a formula."""

import errno
import os
import re
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pandas as pd

from clickscape.pipeline.errors import InputError

# Ids such as -7 and -aB_3 are left as they came: with no bracket, bar or operator they can run nothing.
FORMULA = r"^([=@\t\r]|\s+[=@+-]|[+-][\w.-]*[^\w.-])"
DESCRIPTOR = r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+"  # it may lead to a regular file that the shell holds open
IRREPLACEABLE = (errno.EBUSY, errno.EPERM)  # a file that is mounted by itself, or another user's in a sticky folder


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run gets an apostrophe before it."""
    table = table.rename(columns=dict(zip(table.columns, _guarded(table.columns.to_series()), strict=True)))
    texts = {name: _guarded(table[name]) for name in table.select_dtypes(["str", "object"])}
    return table.assign(**texts).round(5).to_csv(index=False, lineterminator="\r\n")


def unguarded(texts: pd.Series) -> pd.Series:
    """Without the apostrophes that `to_csv` adds."""
    return texts.str.replace("^'" + FORMULA.removeprefix("^"), r"\1", regex=True)


def _guarded(texts: pd.Series) -> pd.Series:
    texts = texts.astype("str")
    suspect = texts.str.match("[^0-9A-Za-z]")  # a far quicker test, which clears nearly all
    return texts.mask(suspect, texts.where(suspect).str.replace(FORMULA, r"'\1", regex=True))


def write_output(file: Path, text: str) -> None:
    """Write one file as `write_outputs` does."""
    write_outputs({file: text})


def write_outputs(texts: Mapping[Path, str]) -> None:
    """Write files as UTF-8, with their line ends as they are. Missing folders are made.

    Each is written beside its place, and none is replaced until all are on disk. Links are followed and permissions
    kept. What cannot be replaced, such as a pipe or a file in a read-only folder, is written in place.
    """
    with ExitStack() as cleanup:
        drafts = {}
        for file, text in texts.items():
            with _explained(file):
                drafts[file] = _draft(file, text, cleanup)
        for file in sorted(texts, key=lambda each: drafts[each] is not None):  # writing in place may yet fail
            with _explained(file):
                if not ((draft := drafts[file]) and _replace(file, draft)):
                    file.write_text(texts[file], encoding="utf-8", newline="")


def _draft(file: Path, text: str, cleanup: ExitStack) -> Path | None:
    """A new file with the text, beside the one that it is to replace. None if that cannot be replaced."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        old = file.stat()
    except FileNotFoundError:
        old = None
    if old and (not stat.S_ISREG(old.st_mode) or re.fullmatch(DESCRIPTOR, str(file.absolute()))):
        return None
    folder = file.resolve().parent
    if old and not (os.access(file, os.W_OK) and os.access(folder, os.W_OK)):
        return None
    draft = folder / f".clickscape-{secrets.token_hex(6)}"
    with draft.open("x", encoding="utf-8", newline="") as stream:
        cleanup.callback(draft.unlink, missing_ok=True)
        if old:
            _copy_permissions(old, draft)
        stream.write(text)
        stream.flush()
        os.fsync(stream.fileno())  # some file systems report a full disk only now
    return draft


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    """As far as this user and this file system allow."""
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _replace(file: Path, draft: Path) -> bool:
    """Whether the draft could take the file's place."""
    try:
        draft.replace(file.resolve())
    except OSError as error:
        if error.errno not in IRREPLACEABLE:
            raise
        return False
    return True


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from error
