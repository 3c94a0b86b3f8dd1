"""Times in any usual spelling, as microseconds since 1970 in UTC.

ISO dates and epoch numbers are read during the scan. Other spellings are left to a Clock, because only the whole
column can tell 01/02 from 02/01.
"""

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection

from clickscape.pipeline.errors import AmbiguousDates
from clickscape.pipeline.ingest.log.events import SECOND

UNREADABLE = -1
LATEST = 7_258_118_400 * SECOND  # the year 2200: later dates, like those before 1970, are placeholders
SMALLEST_EPOCH = 10**8  # 1973 in seconds; a smaller number is a compact date, a spreadsheet's day or a counter
SPREADSHEET_DAYS = (36_526, 55_000)  # 2000 to 2050, counted from 1900
SPREADSHEET_1970 = 25_569
ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
ZONES |= {"BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11}

DAY_FIRST, MONTH_FIRST = ["%d/%m/%Y", "%d-%m-%Y"], ["%m/%d/%Y", "%m-%d-%Y"]
NUMERIC_DATE = r"^(\d\d?)([-/])(\d\d?)([-/](?:\d{4}|\d\d))\b"
# Rewrites that take an upper-case spelling to one that PARTS can split, in order.
REWRITES = [
    (r"[\s\x{a0}\x{202f}]+", " "),
    (r"^\x27|^ | $| \(.*\)$|\[.*\]$|^(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*,? ", ""),
    (r"^(\d{4})(\d\d)(\d\d)[T ]?(\d\d)(\d\d)(\d\d)", r"\1-\2-\3 \4:\5:\6"),
    (r"^([A-Z]{3} \d+) ([\d:]+)( [A-Z]+| [-+]\d+)? (\d{4})$", r"\1 \4 \2\3"),
    (r"(:\d\d),(\d)", r"\1.\2"),
    (r"(\d)(ST|ND|RD|TH)\b", r"\1"),
    (r"\bSEPT\b", "SEP"),
    (r"(\d\d?)\. ?(\d\d?)\. ?(\d{4})", r"\1.\2.\3"),
    (r"([AP])\.M\.", r"\1M"),
    (r",", ""),
]
TIDY = r"[\d/.-]+ [\d:.]+( [AP]M)?"  # the commonest spellings need no rewrite, which takes most of the time
PARTS = r"^(.+?)(?:(?:T|:| AT | @ | )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AP]M)? ?(?:UTC|GMT|Z)?(.*))?$"
DATES = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"]
DATES += ["%d-%b-%Y", "%d/%b/%Y"]


def quick(column: str, kind: str, text: str) -> str:
    """Return SQL for the time in a column of the DuckDB type `kind`. It gives NULL where a Clock must parse `text`."""
    if kind.startswith(("TIMESTAMP", "DATE")):
        return f"epoch_us({column})"
    if kind in ("BIGINT", "UBIGINT", "INTEGER", "DOUBLE"):
        return _epoch(column)
    # The cast alone would take 01-02-20 for a day in the year 1, and a zone's name for that of the rows after it.
    iso = f"{text} LIKE '____-__-__%' AND (suffix({text}, 'Z') OR {text}[-1] <= '9' OR suffix({text}, ' UTC'))"
    return f"CASE WHEN {iso} THEN epoch_us(try_cast({text} AS TIMESTAMPTZ)) ELSE {_epoch(text)} END"


def _epoch(value: str) -> str:
    """Return SQL for an epoch number. Its unit follows from its size, for 1973 to 5138. 20240131093000 is a date."""
    number = f"try_cast({value} AS DOUBLE)"
    return f"""CASE WHEN {number} >= 1e17 THEN try_cast({value} AS BIGINT) // 1000
        WHEN {number} >= 1e14 THEN {number}::BIGINT
        WHEN {number} >= 1e13 THEN NULL
        WHEN {number} >= 1e11 THEN ({number} * 1e3)::BIGINT
        WHEN {number} >= {SMALLEST_EPOCH} THEN ({number} * 1e6)::BIGINT END"""


class Clock:
    """Parses the times of one column that `quick` cannot, chunk by chunk, inferring their format from all so far."""

    def __init__(self, database: DuckDBPyConnection, day_first: bool | None = None) -> None:
        self._database, self._stated_day_first = database, day_first
        self._seen_day_first = self._seen_month_first = False  # whether some date can only be read that way
        self._ambiguous: list[tuple[int, int, str]] = []  # the lowest date that can have either
        self._dated = False  # whether any time is more than a small number
        self._seconds = False  # whether any small number is no spreadsheet's day

    @property
    def verdict(self) -> tuple[bool, ...]:
        """What is inferred so far. If it changes, as it can a few times, earlier chunks may have been misread."""
        return self._day_first, self._dated, self._dated or self._seconds

    @property
    def _day_first(self) -> bool:
        """Whether the day precedes the month: as the column's own dates show, or else as the user says."""
        return self._seen_day_first if self._seen_day_first != self._seen_month_first else bool(self._stated_day_first)

    def complete(self, time: np.ndarray, waiting: np.ndarray, texts: pa.Array) -> None:
        """Fill in the `waiting` rows of `time` from their `texts`, and mark what is no plausible time."""
        self._dated |= bool((time != UNREADABLE).any())
        if len(texts):
            distinct = texts.dictionary_encode()
            self._database.register("spelled", pa.table({"text": distinct.dictionary}))
            _split(self._database)
            self._note_order()
            found = _dates(self._database, self._day_first)
            self._dated |= bool((found != UNREADABLE).any())
            time[waiting] = (found if self._dated else self._small_numbers())[distinct.indices.to_numpy()]
        time[(time < 0) | (time > LATEST)] = UNREADABLE

    def check(self, name: str) -> None:
        """Raise AmbiguousDates if day and month still cannot be told apart. Call it after the last chunk."""
        if self._seen_day_first == self._seen_month_first and self._ambiguous and self._stated_day_first is None:
            why = "it has dates in both orders" if self._seen_day_first else "none of its dates has a day above 12"
            raise AmbiguousDates(
                f"In {name}, day and month cannot be told apart in dates such as {self._ambiguous[0][2]}: {why}. "
                "Say which comes first with --dates day-first or --dates month-first."
            )

    def _note_order(self) -> None:
        pairs = self._database.execute(
            f"""SELECT part.a::INT, part.b::INT, part.a || part.mark || part.b || part.rest
            FROM (SELECT regexp_extract(day, '{NUMERIC_DATE}', ['a', 'mark', 'b', 'rest']) part
            FROM (SELECT DISTINCT day FROM parts)) WHERE part.a <> ''"""
        ).fetchall()
        self._seen_day_first |= any(31 >= a > 12 >= b for a, b, _ in pairs)
        self._seen_month_first |= any(31 >= b > 12 >= a for a, b, _ in pairs)
        ambiguous = [(a, b, date) for a, b, date in pairs if a != b and 0 < a <= 12 and 0 < b <= 12]
        self._ambiguous = sorted(self._ambiguous + ambiguous)[:1]

    def _small_numbers(self) -> np.ndarray:
        """Parse a column that has no date: as a spreadsheet's day numbers if they all fit, and else as seconds."""
        query = "SELECT coalesce(try_cast(replace(text, ',', '.') AS DOUBLE), 'nan') AS number FROM spelled"
        number = np.asarray(self._database.execute(query).fetchnumpy()["number"])
        readable = (number >= 0) & (number < LATEST / SECOND)
        first, last = SPREADSHEET_DAYS
        self._seconds |= not ((number >= first) & (number <= last))[readable].all()
        if not self._seconds:
            number = np.round((number - SPREADSHEET_1970) * 86_400, 3)  # a spreadsheet keeps milliseconds
        return np.where(readable, np.round(number * SECOND), UNREADABLE).astype(np.int64)


def _split(database: DuckDBPyConnection) -> None:
    """Split the texts of the DuckDB table `spelled` into day, time and zone, in the table `parts`."""
    tidy = "upper(text)"
    for pattern, replacement in REWRITES:
        tidy = f"regexp_replace({tidy}, '{pattern}', '{replacement}', 'g')"
    tidy = f"CASE WHEN regexp_full_match(text, '{TIDY}') THEN text ELSE {tidy} END"
    database.execute(
        f"""CREATE OR REPLACE TEMP TABLE parts AS
        SELECT unnest(regexp_extract({tidy}, '{PARTS}', ['day', 'h', 'm', 's', 'half', 'zone'])) FROM spelled"""
    )


def _dates(database: DuckDBPyConnection, day_first: bool) -> np.ndarray:
    formats = DATES + (DAY_FIRST + MONTH_FIRST if day_first else MONTH_FIRST + DAY_FIRST)
    formats = [*(spelling.replace("%Y", "%y") for spelling in formats if spelling[1] != "Y"), *formats, "%Y%m%d"]
    query = f"""
        WITH days AS (SELECT day, try_strptime(day, {formats}) AS midnight FROM (SELECT DISTINCT day FROM parts)
            WHERE year(midnight) >= 1970),
        numbers AS (SELECT parts.rowid AS row, midnight, half, trim(zone) AS zone, coalesce(try_cast(h AS INT), 0) AS h,
            coalesce(try_cast(m AS INT), 0) AS m, coalesce(try_cast(s AS DECIMAL(18, 12)), 0) AS s
            FROM parts LEFT JOIN days USING (day)),
        clocks AS (SELECT row, zone, if(h < 24 AND m < 60 AND s < 61, midnight + to_microseconds(
            (if(half = '', h, h % 12 + if(half = 'PM', 12, 0)) * 60 + m)::BIGINT * 60000000
            + floor(s * 1000000)::BIGINT), NULL) AS clock FROM numbers)
        SELECT coalesce(epoch_us(CASE WHEN zone = '' THEN clock::TIMESTAMPTZ
            WHEN contains(zone, '/') THEN try_cast(clock::VARCHAR || ' ' || zone AS TIMESTAMPTZ)
            ELSE try_cast(clock::VARCHAR || {_offset("zone")} AS TIMESTAMPTZ) END), {UNREADABLE}) AS time
        FROM clocks ORDER BY row"""
    return np.asarray(database.execute(query).fetchnumpy()["time"])


def _offset(zone: str) -> str:
    """SQL for a zone as +02:00. An abbreviation that is not listed gives NULL."""
    named = " ".join(f"WHEN {zone} = '{name}' THEN '{hours:+03}'" for name, hours in ZONES.items())
    padded = rf"regexp_replace(split_part({zone}, ' ', 1), '^([-+])(\d)\b', '\10\2')"
    return f"CASE {named} WHEN {zone}[1] IN ('+', '-') THEN {padded} END"
