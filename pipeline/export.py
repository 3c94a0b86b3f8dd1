"""Files that users ask for. A CSV opens in a spreadsheet as text, never as a formula."""

from pathlib import Path

import pandas as pd

from clickscape.pipeline.errors import InputError

# Ids such as -7 and -aB_3 are left as they came: with no bracket, bar or operator they can run nothing.
FORMULA = r"^([=@\t\r]|\s+[=@+-]|[+-][\w.-]*[^\w.-])"


def to_csv(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run gets an apostrophe before it."""
    table = table.rename(columns=dict(zip(table.columns, _guarded(table.columns.to_series()), strict=True)))
    texts = {name: _guarded(table[name]) for name in table.select_dtypes(["str", "object"])}
    return table.assign(**texts).round(5).to_csv(index=False, lineterminator="\r\n")


def unguarded(texts: pd.Series) -> pd.Series:
    """Without the apostrophes that `to_csv` adds."""
    return texts.str.replace("^'" + FORMULA.removeprefix("^"), r"\1", regex=True)


def _guarded(texts: pd.Series) -> pd.Series:
    texts = texts.astype("str")
    suspect = texts.str.match("[^0-9A-Za-z]")  # a far quicker test, which clears nearly all
    return texts.mask(suspect, texts.where(suspect).str.replace(FORMULA, r"'\1", regex=True))


def write_output(file: Path, text: str) -> None:
    """As UTF-8, with its line ends as they are. Missing folders are made."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"{error.filename or file} cannot be written: {error.strerror}.") from error
