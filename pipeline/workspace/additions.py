"""How files are read when they are added to a dataset: as its own were, so that the overlap is recognised."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from pathlib import Path

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.ingest.columns.roles import fold
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.preview import column_names
from clickscape.pipeline.workspace.datasets import Dataset


def inherited_choices(dataset: Dataset, columns: Iterable[str]) -> Choices:
    """The choices of a dataset's imports that apply to a file with these columns, under the file's spellings.

    The encoding is not among them: a later export in UTF-8 would be garbled without a word.
    """
    spelled = {fold(name): name for name in columns} | {"": ""}  # a role that was left unused stays so

    def applicable(choices: Choices) -> Choices:
        roles = {role: spelled[fold(name)] for role, name in choices.columns.items() if fold(name) in spelled}
        picked = choices.attributes and tuple(spelled[key] for key in map(fold, choices.attributes) if key in spelled)
        return Choices(roles, picked, choices.dates)

    return reduce(_overridden, map(applicable, filter(None, dataset.choices)), Choices())


def inherited_log_format(dataset: Dataset, files: Sequence[Path], encoding: str | None = None) -> str | None:
    """The latest of a dataset's log formats that the files' lines fit. They may be of another kind, such as a CSV."""
    stated = [each.log_format for each in reversed(dataset.choices) if each and each.log_format]
    for log_format in dict.fromkeys(stated):
        with suppress(InputError):
            column_names(files, Choices(encoding=encoding, log_format=log_format))
            return log_format
    return None


def choices_for_adding(dataset: Dataset, files: Sequence[Path], given: Choices) -> Choices:
    """The dataset's own choices, wherever `given` leaves something to be guessed."""
    given = replace(given, log_format=given.log_format or inherited_log_format(dataset, files, given.encoding))
    names_columns = any(each.columns or each.attributes for each in filter(None, dataset.choices))
    columns = column_names(files, given) if names_columns else []
    return _overridden(inherited_choices(dataset, columns), given)


def check_times(old: BatchedLog, new: BatchedLog, dataset: str, files: str) -> None:
    """Raises InputError if only one of the logs has times. The last two arguments are names."""
    if old.timed != new.timed:
        timed, ordered = (dataset, files) if old.timed else (files, dataset)
        raise InputError(
            f"{timed} has times and {ordered} has only an order, so their events cannot be put in one sequence. "
            f"Import {files} as a new dataset."
        )


def _overridden(earlier: Choices, later: Choices) -> Choices:
    taken = set(filter(None, later.columns.values()))
    columns = {role: name for role, name in earlier.columns.items() if name not in taken} | dict(later.columns)
    attributes = earlier.attributes if later.attributes is None else later.attributes
    return replace(later, columns=columns, attributes=attributes, dates=later.dates or earlier.dates)
