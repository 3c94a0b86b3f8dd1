import getpass
import os
import sys

import pytest

from clickscape.cli import main, serve
from clickscape.cli.arguments import parse
from clickscape.cli.password import chosen_password
from clickscape.dashboard.security.guard import PASSWORD_VARIABLE
from clickscape.pipeline.errors import InputError


@pytest.mark.parametrize(
    ("options", "password", "words"),
    [
        (["--host", "0.0.0.0"], "", "not a loopback address"),
        (["--host", "::"], "", f"Set {PASSWORD_VARIABLE}"),
        (["--host", ""], "", f"Set {PASSWORD_VARIABLE}"),
        (["--prefix", "/team"], "", f"Set {PASSWORD_VARIABLE}"),
        (["--host", "0.0.0.0"], "short", "at least 8"),
    ],
)
def test_nothing_is_bound_for_others_without_a_good_password(options, password, words, monkeypatch, capsys):
    monkeypatch.setenv(PASSWORD_VARIABLE, password)
    monkeypatch.setattr(serve, "_listen", lambda *_: pytest.fail("It went on to bind."))
    assert main(options) == 2
    assert words in capsys.readouterr().err


def test_loopback_takes_a_password_but_needs_none_and_no_child_inherits_it(monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "long enough")
    assert chosen_password("127.0.0.1", "") == "long enough"
    assert PASSWORD_VARIABLE not in os.environ
    assert chosen_password("127.0.0.1", "") == ""


def test_a_terminal_is_asked_twice(monkeypatch):
    typed = iter(["long enough", "long enough", "long enough", "long enuogh"])
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(getpass, "getpass", lambda _: next(typed))
    assert chosen_password("0.0.0.0", "") == "long enough"
    with pytest.raises(InputError, match="differ"):
        chosen_password("0.0.0.0", "")


@pytest.mark.parametrize(("given", "prefix"), [("team/", "/team"), ("/a/b.c", "/a/b.c"), ("/", "")])
def test_a_prefix_may_be_written_with_or_without_slashes(given, prefix):
    assert parse(["--prefix", given]).prefix == prefix


@pytest.mark.parametrize("given", ["https://example.com/team", "/a/../b", "/a b", '/"'])
def test_a_prefix_is_a_plain_path(given, capsys):
    with pytest.raises(SystemExit):
        parse(["--prefix", given])
    assert "such as /clickscape" in capsys.readouterr().err
