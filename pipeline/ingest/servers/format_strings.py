"""The layout that an nginx `log_format` or an Apache `LogFormat` describes."""

import re
import shlex

from clickscape.pipeline.errors import InputError
from clickscape.pipeline.ingest.servers.fields import field_of, is_enough
from clickscape.pipeline.ingest.servers.layout import BARE, QUOTED, TIME, Layout

NGINX = r"\$\{?(?P<variable>\w+)\}?"
APACHE = r"%[<>]?!?[\d,]*(?:\{(?P<argument>[^}]*)\})?[<>]?(?P<letter>\^t[io]|[A-Za-z])"
VARIABLE = re.compile(f"{NGINX}|{APACHE}")
# Apache's directives under the names of nginx's variables.
LETTERS = {"a": "remote_addr", "h": "remote_host", "r": "request", "m": "request_method", "U": "uri", "q": "args"}
LETTERS |= {"H": "server_protocol", "s": "status", "t": "time_local"}
# Values that have spaces in them, or that nothing parts from the next.
PATTERNS = {
    "time_local": rf"\[?{TIME}\]?",
    "request": r"\S++(?: \S++(?: HTTP/[\d.]++)?)?",
    "http_user_agent": ".*?",
    "uri": r'[^\s"?]*+',
    "is_args": r"\??",
    "host": r'[^\s"/]*+',
    "http_host": r'[^\s"/]*+',
}


def layout_of(log_format: str) -> Layout:
    """Take the format itself, or the whole directive as it stands in the server's configuration."""
    text = _unwrapped(log_format.strip()).replace('\\"', '"').replace("\\t", "\t")
    found = VARIABLE.finditer(text)
    literals = re.split(VARIABLE, text)[:: VARIABLE.groups + 1]
    parts = [("", _literal(literals[0]))]
    for variable, before, after in zip(found, literals, literals[1:], strict=False):
        name = _name(variable)
        parts += [(name, _value(name, variable["argument"] or "", before, after)), ("", _literal(after))]
    layout = Layout.of([*parts, ("", r"(?:[ \t].*)?")])
    if not is_enough(layout.fields):
        raise InputError(
            "The log format needs an address, a time and a request: $remote_addr, $time_local and $request for nginx, "
            "or %h, %t and %r for Apache. Copy --log-format from the server's configuration."
        )
    return layout


def _unwrapped(text: str) -> str:
    if not re.match(r"log_format\s|LogFormat\s|'.*';?$", text, re.DOTALL):
        return text
    try:
        words = shlex.split(text.replace("\\\n", "").removesuffix(";"))
    except ValueError as error:
        raise InputError("The log format has a quote that is not closed. Copy all of it into --log-format.") from error
    if words[0] == "LogFormat":
        return words[1]
    return "".join(word for word in words[2 * (words[0] == "log_format") :] if not word.startswith("escape="))


def _name(variable: re.Match[str]) -> str:
    letter, argument = variable["letter"], variable["argument"] or ""
    if letter == "i":
        return "http_" + argument.lower().replace("-", "_")
    if letter == "t" and argument:
        return "time_offset" if argument == "%z" else "" if argument.endswith("_frac") else "time"
    return variable["variable"] or LETTERS.get(letter, "")


def _value(name: str, argument: str, before: str, after: str) -> str:
    """The pattern of a value: it runs up to the next character of the format."""
    if before.endswith('"') and after.startswith('"'):
        return QUOTED
    if name == "time":
        spaces = argument.count(" ")
        return rf"(?:\S++ ){{{spaces}}}\S+?"
    if name == "time_local" and not before.endswith("["):
        return PATTERNS[name]
    if after and after[0] != " ":
        return rf"[^\n{re.escape(after[0])}]*+" if after[0].isascii() else ".*?"
    if not after and name in PATTERNS:
        return ".*" if field_of(name) == "agent" else PATTERNS[name]
    return PATTERNS[name] if name in ("request", "http_user_agent") else f"(?:{BARE})?+"


def _literal(text: str) -> str:
    return re.escape(text.replace("%%", "%"))
