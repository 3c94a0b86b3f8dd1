"""Which models are tried, and under which of the paper's tables."""

from dataclasses import dataclass

from clickscape.pipeline.settings import RECOMMENDED


@dataclass(frozen=True)
class Candidate:
    """A model to evaluate, with the scheme that makes its tokens."""

    model: str
    scheme: str = "C"  # the paper's choice

    @property
    def name(self) -> str:
        return "Recommended" if self.model == RECOMMENDED else self.model


OURS = Candidate(RECOMMENDED, RECOMMENDED)
NGRAMS = ("1", "3", "5", "1-5")
TABLES = {
    "Recommended model": [OURS],
    "Click schemes (table 6.1)": [Candidate("binary", scheme) for scheme in (*"ABCDE", RECOMMENDED)],
    "Frequency models (table 6.2)": [Candidate(f"FB-{ngrams}") for ngrams in NGRAMS],
    "Frequency models with SVD (table 6.3)": [
        Candidate(f"FB-{ngrams}/{size}") for size in (80, 300) for ngrams in NGRAMS
    ],
    "Neural models (table 6.4)": [Candidate(f"NN-{size}") for size in (10, 80, 150, 300, 400, 600)],
}
# The candidates whose clusters are compared, and those on which labels are propagated.
CLUSTERED = [OURS, *map(Candidate, ("binary", "FB-1", "FB-1-5/300", "NN-80", "NN-300"))]
PROPAGATED = [OURS, *map(Candidate, ("binary", "FB-1-5/300", "NN-300"))]

NEIGHBOURS = (2, 5, 10, 15, 20, 30, 50)  # figure 8.1
KNOWN_SHARES = (0.01, 0.02, 0.05, 0.1, 0.2)  # figure 8.2
PAPER_SHARE, PAPER_NEIGHBOURS = 0.05, 15
LEARNERS = {RECOMMENDED: "Recommended method", "tags": "NN-300 with tags", "combined": "NN-300 with tags, propagated"}
