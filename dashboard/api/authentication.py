"""Authenticates a request by its bearer credential, and checks that the credential opens the route."""

from collections.abc import Sequence

from flask import g, request

from clickscape.dashboard.api.errors import refuse
from clickscape.dashboard.api.rates import REQUESTS, WRONG_CODES, WRONG_TOKENS, Allowance
from clickscape.pipeline.interests.live import TYPED, Credential, Credentials, Kind


class Authenticator:
    def __init__(self, credentials: Credentials) -> None:
        self._credentials = credentials
        self._requests = Allowance(REQUESTS, "requests")
        self._wrong_codes = Allowance(WRONG_CODES, "wrong codes")
        self._wrong_tokens = Allowance(WRONG_TOKENS, "wrong tokens")

    def admit(self, kinds: Sequence[Kind], profile: str | None) -> None:
        """Refuses all but a credential of one of `kinds` and, if the route names a `profile`, of that one."""
        wanted = " or ".join(kinds)
        if not (secret := bearer()):
            refuse(401, f"Send your {wanted} in the header “Authorization: Bearer …”.")
        address, for_code = request.remote_addr or "", kinds[0] in TYPED
        # Only codes are short enough to be worth guessing. A good token gets in whatever its neighbours have tried.
        if for_code:
            self._wrong_codes.require_some_left(address)
        found = self._credentials.find(secret)
        if found is None or (found.kind in TYPED and not for_code):  # or any route would confirm a guessed code
            (self._wrong_codes if for_code else self._wrong_tokens).spend(address)
            refuse(401, f"This {wanted} is {'unknown, used or expired' if for_code else 'unknown or revoked'}.")
        self._requests.spend(str(found.id))
        if found.kind not in kinds:
            refuse(403, f"This route takes your {wanted}, not your {found.kind}.")
        if profile is not None and profile != found.profile:
            refuse(403, "A token opens only its own profile.")
        g.caller = found


def bearer() -> str:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def caller() -> Credential:
    """The credential that authenticated the current request."""
    return g.caller
