"""The team's password, and the browsers that have given it."""

import hashlib
import hmac
import secrets
import threading
import time
from pathlib import Path

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

COOKIE = "clickscape-sign-in"
LIFE_SECONDS = 30 * 24 * 3600
FAILURES_PER_SENDER = RateLimitItemPerMinute(5)
FAILURES_IN_ALL = RateLimitItemPerMinute(60)  # as a sender's address can be forged


class TooManyGuesses(Exception):
    pass


class SignIns:
    """Checks the password, and keeps the browsers' sign-ins.

    A sign-in is an empty file, named by the HMAC of its cookie under the password. So it outlasts a restart, ends with
    a change of password, and tells nothing of either.
    """

    def __init__(self, password: str, workspace: Path) -> None:
        self._key = _digest(password)
        self._folder = workspace / "sign-ins"
        self._failures = MovingWindowRateLimiter(MemoryStorage())
        self._lock = threading.Lock()

    def is_password(self, guess: str, sender: str) -> bool:
        """Check a guess from the IP address `sender`.

        Past a rate limit even the right guess raises TooManyGuesses, or the limit would hide nothing.
        """
        limits = ((FAILURES_PER_SENDER, sender), (FAILURES_IN_ALL, ""))
        with self._lock:
            if not all(self._failures.test(*limit) for limit in limits):
                raise TooManyGuesses
            if hmac.compare_digest(_digest(guess), self._key):
                return True
            for limit in limits:
                self._failures.hit(*limit)
            return False

    def begin(self) -> str:
        """Start a sign-in and return its cookie's value. Expired sign-ins are removed on the way."""
        self._folder.mkdir(mode=0o700, exist_ok=True)
        for file in self._folder.iterdir():
            if not _is_fresh(file):
                file.unlink(missing_ok=True)
        cookie = secrets.token_urlsafe()
        self._file(cookie).touch()
        return cookie

    def end(self, cookie: str) -> None:
        self._file(cookie).unlink(missing_ok=True)

    def __contains__(self, cookie: str) -> bool:
        return _is_fresh(self._file(cookie))

    def _file(self, cookie: str) -> Path:
        return self._folder / hmac.new(self._key, _digest(cookie), "sha256").hexdigest()


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _is_fresh(file: Path) -> bool:
    try:
        return time.time() - file.stat().st_mtime < LIFE_SECONDS
    except OSError:
        return False
