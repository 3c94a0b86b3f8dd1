"""The options of an analysis, and of an interest profile. Light to import, so that the command line starts at once."""

import re
from dataclasses import dataclass, fields, replace
from datetime import date
from difflib import get_close_matches
from types import UnionType
from typing import Any

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.models import RECOMMENDED, Model

SCHEMES = {
    RECOMMENDED: "URL templates and cleaned selectors",
    "A": "Clicks only, by full selector",
    "B": "By caption; URLs clustered",
    "C": "By the selector’s last part",
    "D": "Last part and page cluster; URLs clustered",
    "E": "Last part and page cluster",
}
ALGORITHMS = {"kmeans": "k-means", "agglomerative": "Agglomerative"}
PROJECTIONS = {"tsne": "t-SNE", "umap": "UMAP", "pca": "PCA", "none": "No map"}
OUTLIER_SCORES = {RECOMMENDED: "Recommended", "distance": "Distance from the clusters"}
LABEL_METHODS = {
    RECOMMENDED: "Recommended",
    "propagation": "Label propagation",
    "tags": "NN-d with label tags",
    "combined": "Tags, then propagation",
}
CHOICES = {
    "label_method": LABEL_METHODS,
    "scheme": SCHEMES,
    "algorithm": ALGORITHMS,
    "projection": PROJECTIONS,
    "outlier_score": OUTLIER_SCORES,
}
WEIGHTINGS = {"vote": "Vote", "count": "Page count"}
PERIODS = {"long": "Long-term", "short": "Short-term"}
SHORT_TERM_DAYS = 7  # a whole week, so that working days and the weekend both count
CLASSIFIERS = ("recommended", "knn")
ENCODER = "Xenova/all-MiniLM-L6-v2"  # all-MiniLM-L6-v2 as ONNX
CURLIE_URL = "https://curlie.org/directory-dl"

SWEPT_K = 20  # the paper compares k = 2 to 20
MAX_K = 100
# The settings that a saved model brings with it, and their types. They are part of its file's format.
SAVED_SETTINGS: dict[str, type | UnionType] = {
    **dict.fromkeys(("model", "scheme", "algorithm", "include", "exclude", "url_contains", "url_lacks"), str),
    **dict.fromkeys(("pauses", "contraction", "phrases", "keep_tracker_events", "keep_automated"), bool),
    **dict.fromkeys(("min_events", "session_minutes", "url_clusters"), int | None),
}
MODEL_MEGABYTES = 250  # the largest file of a saved model


@dataclass(frozen=True)
class Settings:
    """None stands for the recommended value, which depends on the data or on the model."""

    include: str = ""  # keep only events whose URL matches this regular expression
    exclude: str = ""  # drop events whose URL matches this one
    url_contains: str = ""  # keep only events whose URL or its template holds this text, in any letter case
    url_lacks: str = ""  # drop events whose URL or its template holds this one
    since: str = ""  # keep only events from this day on, as 2024-03-14, in UTC
    until: str = ""  # and up to the end of this one
    before: str = ""  # keep only what each visitor did before any of these events: their keys, one to a line
    keep_tracker_events: bool = False  # count a tracker's own events, such as session_start, as behaviour
    keep_automated: bool = False  # cluster robots and fleets with everyone else
    min_events: int | None = None  # briefer visitors are set aside
    session_minutes: int | None = None  # cut sessions after this idle time, whatever the log's session ids say
    scheme: str | None = None
    url_clusters: int = 8  # as many as the paper found
    pauses: bool = True
    contraction: bool = True
    phrases: bool = True
    model: str = RECOMMENDED
    algorithm: str = "kmeans"
    k: int | None = None
    projection: str = "tsne"
    refine_map: bool = False  # take some seconds more for a t-SNE or UMAP map that keeps more neighbours together
    outlier_score: str = RECOMMENDED
    label_method: str = RECOMMENDED

    def __post_init__(self) -> None:
        model = Model.named(self.model)
        object.__setattr__(self, "model", str(model))
        object.__setattr__(self, "scheme", self.scheme or (RECOMMENDED if model.family == RECOMMENDED else "C"))
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"There is no {name} “{getattr(self, name)}”. Choose from {', '.join(choices)}.")
        for name in ("min_events", "session_minutes", "url_clusters", "k"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise InputError(f"{name} must be at least 1, not {getattr(self, name)}.")
        if self.k and self.k > MAX_K:
            raise InputError(f"k can be at most {MAX_K}, not {self.k}.")
        _check_period(day(self.since), day(self.until))
        for pattern in (self.include, self.exclude):
            try:
                re.compile(pattern)
            except re.error as error:
                raise InputError(f"“{pattern}” is not a regular expression: {error}.") from None

    def having(self, **changes: Any) -> "Settings":
        """These settings with some changed. Raises InputError for a name that is none."""
        names = [each.name for each in fields(self)]
        for name in changes.keys() - names:
            hint = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, 1))
            raise InputError(f"There is no option “{name}”.{hint}")
        return replace(self, **changes)

    @property
    def largest_k(self) -> int:
        return max(SWEPT_K, self.k or 0)


@dataclass(frozen=True)
class Lens:
    """Which visits an interest profile counts, and how it weighs them."""

    weighting: str = "vote"
    period: str = "long"  # short: the last days before the newest visit, within the dates if any are given
    since: date | None = None  # both days are included, in UTC
    until: date | None = None
    sensitive: bool = False  # whether health, religion, sexuality and politics are shown
    pruned: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name, choices in (("weighting", WEIGHTINGS), ("period", PERIODS)):
            if getattr(self, name) not in choices:
                raise InputError(f"There is no {name} “{getattr(self, name)}”. Choose from {', '.join(choices)}.")
        _check_period(self.since, self.until)


def day(text: date | str | None) -> date | None:
    try:
        return date.fromisoformat(str(text)) if text else None
    except ValueError:
        raise InputError(f"“{text}” is not a date. Write it as 2024-03-14.") from None


def _check_period(since: date | None, until: date | None) -> None:
    if since and until and since > until:
        raise InputError(f"The period ends on {until}, before it begins on {since}.")
