"""The labels that are known, from a file, a mapping or an attribute."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from clickscape.pipeline.behaviour.inputs import Labels
from clickscape.pipeline.behaviour.labels.file import read_label_file
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.log.former_ids import current_ids, own_first
from clickscape.pipeline.progress import silent
from clickscape.pipeline.wording import counted, shortened

LabelSource: TypeAlias = str | PathLike[str] | pd.Series | Mapping[Any, Any]
UNKNOWN = -1
NOT_SURE = "not sure"
MOST_CLASSES = 50  # more are ids or measurements, in the wrong column
EXAMPLES = 3


def read_labels(
    source: LabelSource, log: BatchedLog, tell: Callable[[str], None] = silent, encoding: str | None = None
) -> Labels:
    """Labels by visitor id. Empty ones, `not sure` and the predictions in an export count as unknown.

    Conflicting labels, or none that belongs to the log, raise InputError. Of some unknown ids, and of a single class,
    `tell` hears in a sentence each.
    """
    if isinstance(source, str | PathLike):
        name, given = Path(source).name, _known_in(Path(source), tell, encoding)
    else:
        name, given = "The labels", pd.Series(source)
    found = _by_visitor(_without_conflicts(name, _in_log(name, _tidy(given), log, tell)), log, tell)
    classes = found.unique()
    check_classes(classes)
    if len(classes) == 1:
        tell(f"There is a single class, “{classes[0]}”. Alone, it is learnt from positives only, to find more alike.")
    return labels_of(found)


def check_classes(classes: Iterable[str]) -> None:
    if len(distinct := sorted(set(classes))) > MOST_CLASSES:
        raise InputError(
            f"There are {len(distinct):,} different labels, such as {_examples(distinct)}. "
            f"At most {MOST_CLASSES} can be learnt."
        )


def labels_of(values: pd.Series) -> Labels:
    """From text by id. The order of the rows makes no difference."""
    values = values[values != ""].sort_index()
    return Labels(tuple(values.index.tolist()), tuple(values.tolist()))


def labels_of_attribute(log: BatchedLog, name: str) -> Labels:
    if name not in log.attributes:
        raise InputError(f"This log has no attribute “{name}”. It has: {', '.join(log.attributes) or 'none'}.")
    return labels_of(log.attributes[name].set_axis(log.visitors))


def one_in(labels: Labels, count: int, residue: int = 0) -> Labels:
    """About one in `count` of the labels, picked by id, so the same ones every time."""
    values = pd.Series(labels.values, labels.visitors, dtype="str")
    return labels_of(values.loc[[zlib.crc32(visitor.encode()) % count == residue for visitor in labels.visitors]])


def numbered(labels: Labels, log: BatchedLog) -> tuple[tuple[str, ...], np.ndarray]:
    """The classes in alphabetical order, and for each visitor of the log a class's number or UNKNOWN."""
    known, classes = pd.factorize(pd.Series(labels.values, labels.visitors, "str").reindex(log.visitors), sort=True)
    return tuple(classes), known


def _known_in(file: Path, tell: Callable[[str], None], encoding: str | None) -> pd.Series:
    rows = read_label_file(file, encoding)
    advice = "Set “known” to true in the rows that you are sure of."
    if len(rows) and rows["predicted"].all():
        raise InputError(f"{file.name}: every label is a prediction. {advice}")
    if predicted := rows["predicted"].sum():
        tell(f"Left out {counted(predicted, 'predicted label')}. {advice}")
    return rows.loc[~rows["predicted"], "label"]


def _tidy(given: pd.Series) -> pd.Series:
    """Text without outer spaces. Labels that differ only in letter case take their first spelling."""
    ids, values = (
        pd.Series(part.to_numpy()).convert_dtypes().astype("str").fillna("").str.strip()
        for part in (given.index, given)
    )
    folded = values.str.casefold()
    return values.groupby(folded).transform("first").set_axis(ids)[~folded.isin(["", NOT_SURE]).to_numpy()]


def _in_log(name: str, given: pd.Series, log: BatchedLog, tell: Callable[[str], None]) -> pd.Series:
    if given.empty:
        raise InputError(f"{name}: no visitor has a label. Write each row as visitor,label.")
    unknown = given.index.unique().difference(pd.concat([log.visitors, log.joined_ids["id"]]), sort=False)
    found = given.drop(unknown)
    if found.empty:
        raise InputError(
            f"{name}: every id is unknown to this log, such as {_examples(unknown)}. "
            f"The log’s ids look like {_examples(log.visitors.head(2))}."
        )
    if len(unknown):
        tell(f"Left out {counted(len(unknown), 'unknown id')}, not in the log, such as {_examples(unknown)}.")
    return found


def _without_conflicts(name: str, given: pd.Series) -> pd.Series:
    distinct = given[~pd.MultiIndex.from_arrays([given.index, given]).duplicated()]
    if len(torn := distinct.index[distinct.index.duplicated()].unique()):
        cases = "; ".join(f"“{visitor}” has {_examples(distinct[visitor])}" for visitor in torn[:EXAMPLES])
        raise InputError(f"{name}: conflicting labels for {counted(len(torn), 'visitor')} ({cases}). Keep one each.")
    return distinct


def _by_visitor(given: pd.Series, log: BatchedLog, tell: Callable[[str], None]) -> pd.Series:
    """Labels under former ids go to their visitors."""
    found = own_first(given, log.joined_ids)
    overruled = given.index[given.to_numpy() != found[current_ids(given.index, log.joined_ids)].to_numpy()]
    if len(overruled):
        tell(
            f"Left out {counted(len(overruled), 'label')} under a former id, such as {_examples(overruled)}, "
            "as the same visitor has another label."
        )
    return found


def _examples(texts: Iterable[str]) -> str:
    return ", ".join(f"“{shortened(text, 40)}”" for text in list(texts)[:EXAMPLES])
