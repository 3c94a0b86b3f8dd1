"""Truncated SVD."""

import numpy as np
from scipy import sparse


def leading_axes(weights: sparse.csr_array, size: int) -> np.ndarray:
    """(features, at most `size`): the right singular vectors with the largest singular values."""
    from sklearn.utils.extmath import randomized_svd

    _, values, axes = randomized_svd(weights, min(size, *weights.shape), n_iter=4, random_state=0)
    return np.ascontiguousarray(axes[values > values[0] * 1e-4].T)
