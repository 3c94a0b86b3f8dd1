"""Add up the evidence, and put the strongest into words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from clickscape.pipeline.behaviour.lexicon.places import Site
from clickscape.pipeline.behaviour.robots.evidence import Evidence, evidence_of
from clickscape.pipeline.behaviour.robots.norms import Usual
from clickscape.pipeline.behaviour.robots.traits import traits_of, with_clients
from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.engine.texts import Texts
from clickscape.pipeline.ingest.log.batches import BatchedLog
from clickscape.pipeline.ingest.pages.templates import Templates
from clickscape.pipeline.privacy.quotes import quoted_from_log

SURE = 0.9  # visitors with this score or more are taken for robots
IN_A_FLEET = 0.99  # the least score of a fleet's member
LIKELY = 0.5  # those above it get a reason
MOST_SIGNS = 4  # in one reason
FAINT = 0.25  # log-odds: a sign that weighs less is left out of a reason, unless it is the strongest


def with_fleet_members(scores: pd.DataFrame, fleet: np.ndarray) -> pd.Series:
    """Visitors' final scores, from `Automation.scores` and the number of each one's fleet, or -1."""
    return scores["automated"].clip(lower=IN_A_FLEET * (fleet >= 0))


@dataclass(frozen=True, eq=False)
class Norms:
    """All that is needed to score any visitors of one site."""

    templates: Templates
    site: Site
    usual: Usual

    def score(self, log: BatchedLog) -> pd.DataFrame:
        """The `Automation.scores` of other visitors, such as newcomers."""
        return self.weigh(_completed(log, [traits_of(self.templates, batch.load()) for batch in log.batches]))

    def weigh(self, traits: Iterable[pd.DataFrame]) -> pd.DataFrame:
        """The same from each batch's traits, `with_clients` if it is a server's."""
        return pd.concat(map(self._scores, traits), ignore_index=True)

    def _scores(self, traits: pd.DataFrame) -> pd.DataFrame:
        evidence = list(evidence_of(traits, self.usual))
        automated = expit(sum(each.weight for each in evidence))
        rows = np.flatnonzero(automated > LIKELY)
        reasons = self._reasons(traits.iloc[rows], [each._replace(weight=each.weight[rows]) for each in evidence])
        return pd.DataFrame(
            {"automated": automated, "reason": reasons.set_axis(rows).reindex(traits.index, fill_value="")}
        )

    def _reasons(self, traits: pd.DataFrame, evidence: Sequence[Evidence]) -> pd.Series:
        """The strongest signs of each visitor, strongest first."""
        if traits.empty:
            return pd.Series([], dtype="str")
        weights = np.array([each.weight for each in evidence])
        strongest = np.argsort(-weights, axis=0, kind="stable")[:MOST_SIGNS]
        told = np.take_along_axis(weights, strongest, 0) >= FAINT
        told[0] = True
        phrases, numbers = [""], np.zeros(strongest.shape, np.int64)
        for sign, each in enumerate(evidence):
            rank, rows = np.nonzero(told & (strongest == sign))
            if len(rows):
                number, words = self._phrases(each, traits[list(each.named)].iloc[rows])
                numbers[rank, rows] = len(phrases) + number
                phrases += words
        opening = pd.Series([phrase[:1].upper() + phrase[1:] for phrase in phrases], dtype="str")
        further = pd.Series([phrase and f"; {phrase}" for phrase in phrases], dtype="str")
        return sum((Texts(rank, further).expand() for rank in numbers[1:]), Texts(numbers[0], opening).expand())

    def _phrases(self, sign: Evidence, values: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
        """The distinct wordings of a sign, and which of them each row of `values` has."""
        if not sign.named:
            return np.zeros(len(values), np.int64), [sign.words()]
        number = values.groupby(list(sign.named), sort=False, observed=True).ngroup().to_numpy()
        distinct = values.iloc[np.unique(number, return_index=True)[1]]
        columns = [self._paths(distinct[name]) if name.endswith("_page") else distinct[name] for name in sign.named]
        return number, [sign.words(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def _paths(self, pages: pd.Series) -> pd.Series:
        return quoted_from_log(on_distinct(pages.astype("str"), lambda few: few.map(self.site.path).astype("str")))


@dataclass(frozen=True, eq=False)
class Automation:
    """The norms of a log's first batch, and the scores of all its visitors."""

    norms: Norms
    scores: pd.DataFrame  # automated (0 to 1), and reason (with quotations marked; empty up to LIKELY)

    @classmethod
    def of(cls, log: BatchedLog, traits: Sequence[pd.DataFrame], templates: Templates, site: Site) -> "Automation":
        """Fit and score, given `traits_of` each batch."""
        batches = _completed(log, traits)
        norms = Norms(templates, site, Usual.of(first := next(batches)))
        return cls(norms, norms.weigh(chain([first], batches)))


def _completed(log: BatchedLog, traits: Sequence[pd.DataFrame]) -> Iterator[pd.DataFrame]:
    """Each batch's traits, with what a server's log tells of its clients besides their events."""
    if log.clients.empty:
        yield from traits
        return
    row = pc.index_in(pa.array(log.visitors), pa.array(log.clients["visitor"])).fill_null(-1).to_numpy()
    for batch, rows in zip(traits, np.split(row, log.starts[1:-1]), strict=True):
        yield with_clients(batch, log.clients, rows) if "referred" in batch else batch
