"""How often a credential may be used, and how often an address may present a wrong one."""

import math
import time

from limits import RateLimitItem, RateLimitItemPerMinute, RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from clickscape.dashboard.api.errors import refuse

REQUESTS = RateLimitItemPerSecond(600, 10)  # room for 500 visits a second in batches of 10
WRONG_CODES = RateLimitItemPerMinute(20)  # 200 guesses in the life of a pairing code
WRONG_TOKENS = RateLimitItemPerMinute(100)


class Allowance:
    """A fixed-window rate limit, counted separately for each key. Past it, a request is refused with 429."""

    def __init__(self, limit: RateLimitItem, what: str) -> None:
        self._limit, self._what = limit, what
        self._limiter = FixedWindowRateLimiter(MemoryStorage())

    def spend(self, key: str) -> None:
        if not self._limiter.hit(self._limit, key):
            self._refuse(key)

    def require_some_left(self, key: str) -> None:
        if not self._limiter.test(self._limit, key):
            self._refuse(key)

    def _refuse(self, key: str) -> None:
        seconds = max(1, math.ceil(self._limiter.get_window_stats(self._limit, key).reset_time - time.time()))
        refuse(429, f"Too many {self._what}. Try again in {seconds} s.", {"Retry-After": str(seconds)})
