"""Dimensionality reduction by truncated SVD."""

import numpy as np
from scipy import sparse

MANY_AXES = 100  # from this many on, half the power iterations find the axes that set clusters apart


def leading_axes(weights: sparse.csr_array, size: int) -> np.ndarray:
    """Return the right singular vectors with the largest singular values. Shape: (features, at most `size`)."""
    from sklearn.utils.extmath import randomized_svd

    size = min(size, *weights.shape)
    _, values, axes = randomized_svd(weights, size, n_iter=4 if size < MANY_AXES else 2, random_state=0)
    return np.ascontiguousarray(axes[values > values[0] * 1e-4].T)
