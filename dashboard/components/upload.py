"""Places to drop or choose files."""

import re
from typing import Any

import dash_mantine_components as dmc
from dash import html

from clickscape.dashboard.components.panel import data

ENCODINGS = {
    "utf-8": "UTF-8",
    "windows-1252": "Western European (Windows-1252)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "windows-1257": "Baltic (Windows-1257)",
    "windows-1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
    "gb18030": "Simplified Chinese (GB18030)",
    "cp950": "Traditional Chinese (Big5)",
    "mac-roman": "Western European (Mac)",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
}


def streamed_upload(store: str, words: Any, megabytes: int, **props: Any) -> html.Button:
    """Sends files straight to the server's `Uploads`, and then puts their token into the `store`."""
    return html.Button(words, **data(upload=store, megabytes=str(megabytes)), **props)


def encoding_choice(identifier: str, **props: Any) -> dmc.Select:
    """The encoding of a text file that is read as soon as it is sent."""
    options = [{"value": name, "label": label} for name, label in ENCODINGS.items()]
    return dmc.Select(
        id=identifier, label="Encoding", data=options, value="utf-8", allowDeselect=False, size="xs", **props
    )


def pointing_to_encoding(error: str) -> str:
    """A reader's error, with the control named in place of the command's option."""
    return re.sub(r"name its encoding with --encoding.*", "choose its encoding under Encoding.", error)
