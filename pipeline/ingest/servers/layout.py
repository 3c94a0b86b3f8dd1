"""Where the fields are in a line of a server's log."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from clickscape.pipeline.ingest.servers.fields import field_of, rank

# A group is repeated inside an atomic one, as Python before 3.11.5 matches a possessive group wrongly.
QUOTED = r'[^"\\\n]*+(?>(?:\\.[^"\\\n]*+)*)'  # between the quotes
BARE = r'[^\s"]++(?>(?:(?<=,) [^\s"]++)*)'  # a word, or a list of them such as "203.0.113.7, 10.0.0.5"
DATE = r"(?:\d\d/\w{3}/\d{4}|\d{4}[-/]\d\d[-/]\d\d)"
TIME = rf"{DATE}[:T ]\d\d:\d\d:\d\d(?>(?:[.,]\d++)?(?:Z| ?[-+]\d\d:?\d\d| UTC)?)"


@dataclass(frozen=True)
class Layout:
    """A regular expression for a whole line, and the name in `fields.NAMES` of each of its groups."""

    pattern: str
    names: tuple[str, ...]

    @classmethod
    def of(cls, parts: Iterable[tuple[str, str]]) -> "Layout":
        """Join patterns, each with the name of what it matches. Only those of known names are captured."""
        parts = list(parts)
        pattern = "".join(f"({part})" if field_of(name) else f"(?:{part})" for name, part in parts)
        return cls(pattern, tuple(name for name, _ in parts if field_of(name)))

    @property
    def fields(self) -> set[str]:
        return set(map(field_of, self.names))

    def parse(self, lines: bytes) -> tuple[pa.Table, pa.BooleanArray]:
        """Return the fields of each line, and whether it fits. The lines are UTF-8, and each ends in a line feed."""
        found = re.findall(rf"(?:{self.pattern})[ \t]*+(\n)|.*+\n".encode(), lines)
        shape = pa.struct([(str(i), pa.binary()) for i in range(len(self.names) + 1)])
        *groups, ends = (group.cast(pa.string()) for group in pa.array(found, shape).flatten())
        ranked = sorted(zip(self.names, groups, strict=True), key=lambda pair: rank(pair[0]))
        columns = {field_of(name): group for name, group in reversed(ranked)}
        if "forwarded" in columns:
            headers = [group for name, group in ranked if field_of(name) == "forwarded"]
            columns["forwarded"] = pc.binary_join_element_wise(*headers, ",")
        return pa.table(columns), pc.not_equal(ends, "")
