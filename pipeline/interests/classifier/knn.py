"""The paper's method: the most similar entries vote, weighted by cosine."""

import numpy as np

from clickscape.pipeline.interests.classifier.ballot import Ballot, Verdict
from clickscape.pipeline.interests.classifier.tree import winning

NEIGHBOURS = 20
LONGEST_BODY = 200_000  # characters: the whole of any ordinary page


def decide(ballot: Ballot) -> Verdict:
    """The score is the winner's vote over the most that it could have been."""
    votes = ballot.strengths * winning(ballot.categories, ballot.strengths)
    return Verdict(np.where(votes > 0, ballot.categories, -1).max(axis=1), votes.sum(axis=1) / NEIGHBOURS, votes)
