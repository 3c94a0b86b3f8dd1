"""Decimal numbers in JSON, kept as they are written.

A JSON parser makes a double of each, which drops final zeros and all past some 16 digits. Google Analytics' client ids
look like `1234567890.1234567890`, so two visitors would become one. Such a number is put in quotes before it is parsed.
"""

import re

# A key's last character, its closing quote and the colon. A quote that is escaped or opens a string does not fit.
AFTER_KEY = r'[^\\\s{\[,:]"\s*:\s*'
END = r"\s*[,}]"
# The fraction of a number that may have 16 digits or more, or that ends in a zero. A search is quickest from the point.
FRACTION = re.compile(rf"\.(?<=\d\.)(?:\d{{6,}}+|\d++(?<=\d0)|(?<=\d{{11}}\.)\d++)(?={END})".encode())
KEY = re.compile(rf"{AFTER_KEY}\Z".encode())
LOOK_BACK = 60  # bytes, for the digits before a point, and again for the space before those


def with_decimals_quoted(text: bytes) -> bytes:
    """Return JSON, or a part that ends at a comma, with quotes around each value that a double would not give back."""
    pieces, done = [], 0
    for fraction in FRACTION.finditer(text):
        point, end = fraction.span()
        start = max(point - LOOK_BACK, 0)
        start += len(text[start:point].rstrip(b"0123456789").removesuffix(b"-"))
        number = text[start:end]
        if repr(float(number)).encode() != number and KEY.search(text, max(start - LOOK_BACK, 0), start):
            pieces += [text[done:start], number]
            done = end
    return b'"'.join([*pieces, text[done:]])


def as_json(column: str, kind: str) -> str:
    """SQL for a column of DuckDB's type `kind` as JSON, or null. Where it is text, its decimals are put in quotes."""
    if kind in ("VARCHAR", "JSON"):
        column = rf"""regexp_replace({column}, '({AFTER_KEY})(-?\d+\.\d+)({END})', '\1"\2"\3', 'g')"""
    return f"try_cast({column} AS JSON)"
