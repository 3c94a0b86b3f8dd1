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
LETTERS |= {"H": "server_protocol", "s": "status", "t": "time_local", "v": "server_name", "V": "host"}
# Where nothing stands between a value and the next.
ENDED_BY = {"uri": "?", "host": "/", "http_host": "/", "server_name": "/"}


def layout_of(log_format: str) -> Layout:
    """Take the format itself, or the whole directive as it stands in the server's configuration."""
    text = _unwrapped(log_format.strip()).replace('\\"', '"').replace("\\t", "\t")
    literals = re.split(VARIABLE, text)[:: VARIABLE.groups + 1]
    parts = [("", _literal(literals[0]))]
    for i, variable in enumerate(VARIABLE.finditer(text)):
        name, later = _name(variable), literals[i + 1 :]
        parts += [(name, _value(name, variable["argument"] or "", literals[i], later)), ("", _literal(later[0]))]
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


def _value(name: str, argument: str, before: str, later: list[str]) -> str:
    """The pattern of a value, which runs up to the next character of the format. `later` has the texts after it."""
    after, stop = later[0], "".join(later)[:1]
    if before.endswith('"') and after.startswith('"'):
        return QUOTED
    if name == "time":
        return rf"(?:\S++ ){{{argument.count(' ')}}}\S+?"
    if name == "time_local" and not before.endswith("["):
        return rf"\[?{TIME}\]?"
    if name == "is_args":
        return r"\??"
    if not after and name in ENDED_BY:
        return rf"[^\s{re.escape(ENDED_BY[name] + stop)}]*+"
    if stop not in ("", " "):
        return rf"[^\n{re.escape(stop)}]*+"
    if name == "request":
        return r"\S++(?: \S++(?: HTTP/[\d.]++)?)?"
    if field_of(name) == "agent":
        return ".*?" if stop else ".*"
    return f"(?>(?:{BARE})?)"


def _literal(text: str) -> str:
    return re.escape(text.replace("%%", "%"))
