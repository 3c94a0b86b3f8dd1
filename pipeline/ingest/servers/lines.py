"""Read the lines of a server's log, a block at a time, into requests."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.engine.texts import is_utf8
from clickscape.pipeline.ingest.servers import shapes
from clickscape.pipeline.ingest.servers.fields import is_enough
from clickscape.pipeline.ingest.servers.layout import QUOTED, Layout

LONGEST_LINE = 2**20  # bytes; servers refuse a request or a header of more than some 8,000
BLOCK = 1 << 24  # bytes at a time: some 70,000 lines
SAMPLED_LINES = 300  # spread over a block, to infer layouts from
MOST_LAYOUTS = 12  # in one file; each takes a pass over the lines that those before it left
BROKEN, UNDECODABLE = "broken or overlong log line", "unreadable characters"
W3C_FIELDS = re.compile(rb"\n#Fields:(.*)")


def read_lines(path: Path, stated: Layout | None) -> Iterator[pa.Table]:
    """Yield requests as `requests.as_events` takes them, with the numbers of their lines from 0.

    Without a `stated` layout, a W3C header gives it, or else the lines' shapes do.
    """
    layouts, inferring, first = [stated] if stated else [], not stated, 0
    for block in _blocks(path):
        if not stated and (header := W3C_FIELDS.match(b"\n" + block[:LONGEST_LINE])):
            layout = _w3c_layout(header[1].decode("latin-1").split())
            layouts, inferring = [layout] if is_enough(layout.fields) else [], False
        lines = pc.split_pattern(pa.array([block], pa.binary()), "\n").flatten()[:-1]
        rows = pa.table({"row": np.arange(first, first + len(lines)), "line": lines})
        first += len(lines)
        yield _parsed(rows, block, layouts, inferring)


def _blocks(path: Path) -> Iterator[bytes]:
    """Whole lines, with a W3C header only at the start. An overlong line is never held whole."""
    with path.open("rb") as stream:
        while block := stream.read(BLOCK):
            block += (rest := stream.readline(LONGEST_LINE))
            while rest and not rest.endswith(b"\n"):
                rest = stream.readline(LONGEST_LINE)
            block = block.replace(b"\r\n", b"\n") if b"\r" in block else block
            block = block if block.endswith(b"\n") else block + b"\n"
            starts = [0, *(header.start() + 1 for header in W3C_FIELDS.finditer(block))]
            yield from (block[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))


def _w3c_layout(names: list[str]) -> Layout:
    fields = [(name, rf'"{QUOTED}"|\S++') for name in names]
    return Layout.of([part for field in fields for part in (("", r"[ \t]++"), field)][1:])


def _parsed(rows: pa.Table, block: bytes, layouts: list[Layout], inferring: bool) -> pa.Table:
    """Try each layout on the lines that are left. While `inferring`, add to `layouts` what those lines show."""
    done, count = [_faulty(rows[:0], BROKEN)], len(rows)
    if pc.any(spacing := pc.match_substring_regex(rows["line"], r"^(?:#|\s*$)")).as_py():
        rows = rows.filter(pc.invert(spacing))
    checks = {BROKEN: lambda lines: pc.less(pc.binary_length(lines), LONGEST_LINE)}
    if not is_utf8(block):
        checks[UNDECODABLE] = lambda lines: pa.array(map(is_utf8, lines.to_pylist()), pa.bool_())
    for reason, check in checks.items():
        if not pc.all(fine := check(rows["line"]), min_count=0).as_py():
            done.append(_faulty(rows.filter(pc.invert(fine)), reason))
            rows = rows.filter(fine)
    tried = 0
    while len(rows) and tried < MOST_LAYOUTS:
        if tried == len(layouts) and inferring:
            sample = rows["line"].take(np.arange(0, len(rows), -(-len(rows) // SAMPLED_LINES)))
            layouts += [new for new in shapes.infer(sample.cast(pa.string()).to_pylist()) if new not in layouts]
        if tried == len(layouts):
            break
        text = block if len(rows) == count else b"\n".join([*rows["line"].to_pylist(), b""])
        fields, fits = layouts[tried].parse(text)
        done.append(fields.append_column("row", rows["row"]).filter(fits))
        rows, tried = rows.filter(pc.invert(fits)), tried + 1
    return pa.concat_tables([*done, _faulty(rows, BROKEN)], promote_options="default").sort_by("row")


def _faulty(rows: pa.Table, reason: str) -> pa.Table:
    return pa.table({"row": rows["row"], "fault": pa.repeat(reason, len(rows))})
