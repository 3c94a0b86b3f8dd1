"""Truncated SVD."""

import numpy as np
from scipy import sparse

MANY_AXES = 100  # among this many, those that set clusters apart stand out in half the rounds


def leading_axes(weights: sparse.csr_array, size: int) -> np.ndarray:
    """(features, at most `size`): the right singular vectors with the largest singular values."""
    from sklearn.utils.extmath import randomized_svd

    size = min(size, *weights.shape)
    _, values, axes = randomized_svd(weights, size, n_iter=4 if size < MANY_AXES else 2, random_state=0)
    return np.ascontiguousarray(axes[values > values[0] * 1e-4].T)
