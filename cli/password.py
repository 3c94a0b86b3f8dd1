"""The password of a shared server. It is never an argument, which the process list would show."""

import getpass
import os
import sys

from clickscape.dashboard.security.guard import PASSWORD_VARIABLE, is_loopback
from clickscape.pipeline.errors import InputError

FEWEST_CHARACTERS = 8


def chosen_password(host: str, prefix: str) -> str:
    """Empty if none is set and none is needed."""
    password = os.environ.pop(PASSWORD_VARIABLE, "")  # so that the workers and the browser do not inherit it
    if not password:
        if is_loopback(host) and not prefix:
            return ""
        password = _ask("--prefix is for a proxy" if is_loopback(host) else f"“{host}” is not a loopback address")
    if len(password) < FEWEST_CHARACTERS:
        raise InputError(f"The password is too short. Use at least {FEWEST_CHARACTERS} characters.")
    return password


def _ask(reason: str) -> str:
    need = f"{reason}, so other people could reach the dashboard and it needs a password."
    if not sys.stdin.isatty():
        raise InputError(f"{need} Set {PASSWORD_VARIABLE}.")
    print(need, file=sys.stderr)
    try:
        password, again = getpass.getpass("Choose a password: "), getpass.getpass("Once more: ")
    except EOFError:
        raise InputError("No password was given.") from None
    if password != again:
        raise InputError("The two passwords differ.")
    return password
