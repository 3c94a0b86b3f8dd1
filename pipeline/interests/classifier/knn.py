"""The paper's method: the most similar entries vote, weighted by cosine."""

import numpy as np

from clickscape.pipeline.interests.classifier.ballot import Ballot, Verdict
from clickscape.pipeline.interests.classifier.tree import pooled

NEIGHBOURS = 20
LONGEST_BODY = 200_000  # characters: the whole of any ordinary page


def decide(ballot: Ballot) -> Verdict:
    """The score is the winner's vote over the most that it could have been."""
    support = pooled(ballot.categories, ballot.strengths)
    winners, vote = ballot.categories[np.arange(len(support)), support.argmax(axis=1)], support.max(axis=1)
    votes = ballot.strengths * (ballot.categories == winners[:, None])
    return Verdict(np.where(vote > 0, winners, -1), vote / NEIGHBOURS, votes)
