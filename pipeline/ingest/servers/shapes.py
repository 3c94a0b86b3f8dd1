"""Infer the layout of a log's lines from the shapes of their values, whatever the order of the fields."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from http import HTTPStatus
from typing import NamedTuple

from clickscape.pipeline.ingest.servers.addresses import entries, network_of
from clickscape.pipeline.ingest.servers.fields import field_of
from clickscape.pipeline.ingest.servers.layout import BARE, DATE, QUOTED, TIME, Layout

LONGEST_SAMPLE = 20_000  # characters in a line to learn from: longer ones are rare, and slow to split
KEY = r"[A-Za-z_][\w-]*+="
BRACKETED = r"[^\]\n]*+"
# For each separator of fields: its pattern, and that of a value in neither quotes nor brackets.
SEPARATORS = {
    "\t": (r"\t", r'[^\t\n"]*+'),
    " ": (r"[ \t]++", BARE),
    "|": (r" ?\| ?", r'(?>(?:[^|\n" ]++| (?!\|))*)'),
    ",": (",", r'[^,\n"]*+'),
}
METHOD = r"GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|CONNECT|TRACE|PROPFIND"
REQUEST = r"[A-Z]+ (?:/.*|\S+ HTTP/[\d.]+|https?://.*)"
AGENT = r".*Mozilla/.*|(?!HTTP/)[A-Za-z][\w .-]*/v?\d.*"
REFERRER = r"(?:https?|android-app)://.*"
DOMAIN = r"(?i)(?:[\w-]+\.)+(?:[a-z]{2,}|xn--[\w-]+)\.?(?::\d+)?"
NAMED_SHARE = 0.1  # of a column of hosts at least; the rest may be the IP address that scanners ask for
TIMES = (r"\d\d/.*", r"\d{4}[-/].*", r"1\d{9}(?:\d{3}|\.\d+)?")  # the likeliest first: syslog puts its own before
STATUSES = {"000", "444", "460", "499", *(str(status.value) for status in HTTPStatus)}  # with nginx's and AWS's own
# What a field must look like in every line, so that a line of another layout does not fit by chance.
STRICT = {"status": r"\d{3}|-", "time": rf"{TIME}|[\d.]++"}


class Slot(NamedTuple):
    """How a field is written, apart from its value."""

    key: str  # such as "rt=", or ""
    kind: str  # quoted, bracketed, time or bare


Column = Sequence[str]  # a field's values in some lines, without those that are empty or "-"


def infer(lines: Iterable[str]) -> list[Layout]:
    """Return a layout for each kind of request line among these, the commonest first."""
    lines = [line for line in lines if len(line) <= LONGEST_SAMPLE]
    for separator in SEPARATORS:
        kinds = defaultdict[tuple[Slot, ...], list[list[str]]](list)
        for line in lines:
            if separator in line and (split := _split(line.strip(" "), separator)):
                kinds[tuple(slot for slot, _ in split)].append([value for _, value in split])
        commonest = sorted(kinds.items(), key=lambda kind: -len(kind[1]))
        if found := [layout for slots, rows in commonest if (layout := _layout(slots, rows, separator))]:
            return list(dict.fromkeys(found))
    return []


def _split(line: str, separator: str) -> list[tuple[Slot, str]]:
    """A line's fields, or none if a quote is left open."""
    between, bare = SEPARATORS[separator]
    value = rf'"(?P<quoted>{QUOTED})"|\[(?P<bracketed>{BRACKETED})\]|(?P<time>{TIME})|(?P<bare>{bare})'
    token, fields, at = re.compile(rf"(?P<key>{KEY})?(?:{value})(?:{between}|\Z)"), [], 0
    while at < len(line):
        if not (found := token.match(line, at)) or not (kind := found.lastgroup):
            return []
        fields.append((Slot(found["key"] or "", kind), found[kind]))
        at = found.end()
    return fields


def _layout(slots: Sequence[Slot], rows: list[list[str]], separator: str) -> Layout | None:
    columns = [[value for value in values if value not in ("", "-")] for values in zip(*rows, strict=True)]
    if not (names := _named(slots, columns)):
        return None
    between, bare = SEPARATORS[separator]
    last = max(i for i, slot in enumerate(slots) if i in names or slot.kind == "quoted")
    parts = [("", " *+")]
    for i, slot in enumerate(slots[: last + 1]):
        opening, value, closing = {
            "quoted": ('"', QUOTED, '"'),
            "bracketed": (r"\[", BRACKETED, r"\]"),
            "time": ("", TIME, ""),
            "bare": ("", bare, ""),
        }[slot.kind]
        name = names.get(i, "")
        before = between * (i > 0) + re.escape(slot.key) + opening
        parts += [("", before), (name, STRICT.get(name, value)), ("", closing)]
    # Without an agent, a further field may show that the line is of another layout, which has one.
    rest = r'[^"\n]*+' if "agent" in names.values() else f"(?:{between}{bare}){{{len(slots) - last - 1}}}"
    return Layout.of([*parts, ("", f"(?:(?={between}){rest})?")])


def _named(slots: Sequence[Slot], columns: Sequence[Column]) -> dict[int, str]:
    """The field at each position that is of use. Empty unless the lines are requests."""
    names: dict[int, str] = {}

    def take(field: str, positions: Iterable[int], fits: Callable[[str], object]) -> int | None:
        found = next((i for i in positions if 0 <= i < len(slots) and i not in names and _most(columns[i], fits)), None)
        if found is not None:
            names[found] = field
        return found

    everywhere = range(len(slots))
    dated = [i for i in everywhere if _most(columns[i], _like(rf"{DATE}.\d\d:.*|[\d.]+"))]
    if all(take("time", dated, _like(shape)) is None for shape in TIMES):
        return {}
    if (request := take("request", everywhere, _like(REQUEST))) is None:
        if (method := take("method", everywhere, _like(METHOD))) is None:
            return {}
        paths = take("url", [method + 1, *everywhere], _like("/.*"))
        if (request := paths if paths is not None else take("url", [method + 1], _like(REFERRER))) is None:
            return {}
        take("protocol", everywhere, _like(r"HTTP/[\d.]+"))
    keyed = [i for i in everywhere if field_of(slots[i].key) == "status"]
    status = take("status", [*keyed, request + 1, *everywhere], STATUSES.__contains__)
    if status is None and (status := take("status", [request + 1], _like(r"\d{3}"))) is None:
        return {}
    names |= _headers(slots, columns, status, [i for i in everywhere if i not in names])
    for known in (names | _host(slots, columns, names), names):  # the only host may be the client's own name
        if addresses := _addresses(slots, columns, known):
            return known | addresses
    return {}


def _host(slots: Sequence[Slot], columns: Sequence[Column], names: dict[int, str]) -> dict[int, str]:
    """The virtual host. A client's name, a user's and that of syslog's machine look alike, but have their places."""
    time = next(i for i, name in names.items() if name == "time")
    common = range(time - 3, time) if time >= 3 and slots[time].kind == "bracketed" else range(0)
    if any(_most(columns[i], entries) for i in common[1:]):  # as in "host address user [time]"
        common = common[2:]
    free = [i for i in range(len(slots)) if i not in names and i not in common]
    keyed, plain = [i for i in free if field_of(slots[i].key) == "host"], [i for i in free if not slots[i].key]
    for i in plain:
        is_machine = i + 1 < len(slots) and _most(columns[i + 1], _like(r"[\w.-]+(?:\[\d+\])?:"))  # "web1 nginx:"
        named = sum(map(bool, map(_like(DOMAIN), columns[i])))
        if named > NAMED_SHARE * len(columns[i]) and not is_machine and _most(columns[i], _like(r"[\w.:\[\]-]+")):
            keyed.append(i)
    return dict.fromkeys(keyed[:1], "host")


def _headers(slots: Sequence[Slot], columns: Sequence[Column], status: int, free: list[int]) -> dict[int, str]:
    """The agent and the referrer. Clients write what they like in both, so the combined format's places come first."""
    free = [i for i in free if not _most(columns[i], entries)]
    referrer, agent = status + 2, status + 3
    combined = all(i in free and slots[i] == Slot("", "quoted") for i in (referrer, agent))
    agents = {i: sum(map(bool, map(_like(AGENT), columns[i]))) for i in free}
    agents = {i: count for i, count in agents.items() if count and (slots[i].kind != "bare" or _has_words(columns[i]))}
    if combined and (not agents or 2 * agents.get(agent, 0) >= max(agents.values())):
        return {referrer: "referrer", agent: "agent"}
    names = {max(agents, key=agents.__getitem__): "agent"} if agents else {}
    referrers = [i for i in free if i not in names and _most(columns[i], _like(REFERRER))]
    return names | dict.fromkeys(referrers[:1], "referrer")


def _addresses(slots: Sequence[Slot], columns: Sequence[Column], names: dict[int, str]) -> dict[int, str]:
    """The address that connected, and the headers that may name others before it."""
    free = [i for i in range(len(slots)) if i not in names]
    found = [i for i in free if _most(columns[i], entries)]
    common = next(i for i, name in names.items() if name == "time") - 3  # as in "address ident user [time]"
    is_common = common in free and slots[common + 3].kind == "bracketed" and not {common + 1, common + 2} & {*found}
    if is_common and (common in found or not any(i < common for i in found)):
        peer = common  # which may also be a host's name, or "-"
    elif found:
        peer = next((i for i in found if not _is_server(columns[i], [columns[j] for j in found])), found[0])
    else:
        return {}
    # One client behind several proxies looks like a server's own address, but a header is quoted.
    beside = {i: [] if slots[i].kind == "quoted" else [columns[peer]] for i in found if i != peer}
    others = [i for i, other in beside.items() if not _is_server(columns[i], other)]
    # A header that no line has so far is taken to be X-Forwarded-For if it follows the agent, as nginx has it.
    unseen = [i for i in free if names.get(i - 1) == "agent" and slots[i].kind == "quoted" and not columns[i]]
    return {peer: "remote_addr"} | dict.fromkeys(others + unseen, "xff")


def _is_server(column: Column, others: Sequence[Column]) -> bool:
    """Whether these are the server's own address, which stays while others change, or its backends', with ports."""
    backends = _most(column, lambda value: re.search(r"\.\d+:\d+$", value) and all(map(network_of, entries(value))))
    stays = len(set(column)) == 1 and any(len(column) >= len(other) and len(set(other)) > 1 for other in others)
    return backends or stays


def _has_words(column: Column) -> bool:
    return any(" " in value or "Mozilla/" in value for value in column)


def _like(pattern: str) -> Callable[[str], object]:
    return partial(re.fullmatch, pattern)


def _most(column: Column, fits: Callable[[str], object]) -> bool:
    return 2 * sum(map(bool, map(fits, column))) >= max(len(column), 1)
