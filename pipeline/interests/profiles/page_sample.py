"""Bounding the pages that are classified. Of very many rare pages, a stratified sample stands for the rest."""

import numpy as np
import pandas as pd

from clickscape.pipeline.privacy.anonymity import FEWEST_VISITORS

MOST_RARE = 50_000  # pages in a batch; so many are classified in under three seconds
SAMPLED = 20_000  # of more than that, which gives a share to within a point
FEWEST_OF_TEMPLATE = 20  # enough to tell whether the pages behind one address are mostly sensitive


def sample_weights(views: np.ndarray, template: np.ndarray) -> np.ndarray:
    """For how many pages each one stands, or 0 if it is skipped. Both arrays are (pages,): counts and numbers.

    A page with enough views to be named in a report stands for itself. The others are drawn at one rate from each
    template, and weighted by its inverse (Horvitz and Thompson, 1952), so that weighted counts are unbiased.
    """
    weights, rare = np.ones(len(views), np.float32), np.flatnonzero(views < FEWEST_VISITORS)
    if len(rare) <= MOST_RARE:
        return weights
    rare = np.random.default_rng(0).permutation(rare)
    stratum = template[rare]
    sizes = np.bincount(stratum)[stratum]
    drawn = np.minimum(sizes, np.ceil(sizes * SAMPLED / len(rare)).clip(FEWEST_OF_TEMPLATE))
    weights[rare] = (pd.Series(stratum).groupby(stratum).cumcount().to_numpy() < drawn) * sizes / drawn
    return weights
