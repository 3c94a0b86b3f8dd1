"""A classifier that is given every label: about the best that clustering could hope for."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from clickscape.pipeline.behaviour.sequences.sections import sections
from clickscape.pipeline.behaviour.sequences.selectors import elements
from clickscape.pipeline.engine.arrays import tally
from clickscape.pipeline.ingest.pages.templates import Templates

INVERSE_PENALTY = 0.1
FEWEST_VISITORS = 10  # for a feature to be kept
SECTION_WEIGHT, PACE_WEIGHT = 2, 3  # these few features say the most, so they are regularised less


def classify(events: pd.DataFrame, labels: pd.Series) -> pd.DataFrame:
    """visitor, cluster: each labelled visitor's persona, by logistic regression on the other four fifths."""
    events = events[events["vid"].isin(labels.index)]
    model = LogisticRegression(C=INVERSE_PENALTY, max_iter=300)
    predicted = cross_val_predict(model, _features(events, labels.index), labels.to_numpy(), cv=5)
    return pd.DataFrame({"visitor": labels.index, "cluster": predicted})


def _features(events: pd.DataFrame, visitors: pd.Index) -> sparse.csr_array:
    views, actions = events[events["eventType"] == "url"], events.dropna(subset="selector")
    section = pd.Series(sections(pd.Index(Templates().of(views["pageUrl"])), frozenset()), views.index)
    steps = section.groupby(views["sid"]).shift(fill_value="") + " " + section
    blocks = [
        _log_counts(views["vid"], section, visitors) * SECTION_WEIGHT,
        _log_counts(views["vid"], views["pageTitle"], visitors),
        _log_counts(views["vid"], steps, visitors),
        _log_counts(actions["vid"], elements(actions["selector"]), visitors),
        _pace(events, visitors) * PACE_WEIGHT,
    ]
    return sparse.hstack(blocks, format="csr")


def _log_counts(owners: pd.Series, features: pd.Series, visitors: pd.Index) -> sparse.csr_array:
    codes, names = pd.factorize(features)
    counts = tally(visitors.get_indexer(owners), codes, (len(visitors), len(names)))
    return counts[:, counts.sign().sum(axis=0) >= FEWEST_VISITORS].log1p()


def _pace(events: pd.DataFrame, visitors: pd.Index) -> np.ndarray:
    """(visitors, 1): the mean log of the pauses, centred."""
    gaps = pd.to_datetime(events["timeCreate"]).groupby(events["sid"]).diff().dt.total_seconds()
    pace = np.log(gaps[gaps > 1]).groupby(events["vid"]).mean()
    return (pace - pace.mean()).reindex(visitors, fill_value=0).to_numpy()[:, None]
