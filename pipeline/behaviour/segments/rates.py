"""The uncertainty of a share, and of the difference between two."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

FALSE_ALARMS = 0.05


class Difference(NamedTuple):
    """One share less another, with the ends of its interval. All are NaN if either is a share of nobody."""

    value: float
    low: float
    high: float

    @property
    def is_sure(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0


def wilson(count: ArrayLike, size: ArrayLike, tests: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The share, and the ends of Wilson's 95% interval, which holds for small counts too. NaN for a size of 0.

    With several `tests` it is widened, so that all of their intervals hold together (Bonferroni).
    """
    z, size = ndtri(1 - FALSE_ALARMS / 2 / tests), np.where(size, size, np.nan)
    share = np.divide(count, size)
    centre = (share + z**2 / (2 * size)) / (1 + z**2 / size)
    half = z * np.sqrt(share * (1 - share) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
    return share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1)


def difference(count: int, size: int, other_count: int, other_size: int, tests: int = 1) -> Difference:
    """Newcombe's interval, which is made of the two Wilson intervals."""
    (share, low, high), (other, other_low, other_high) = (
        wilson(count, size, tests),
        wilson(other_count, other_size, tests),
    )
    below, above = np.hypot(share - low, other_high - other), np.hypot(high - share, other - other_low)
    return Difference(float(share - other), float(share - other - below), float(share - other + above))
