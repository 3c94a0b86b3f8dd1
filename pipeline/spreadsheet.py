"""CSV that a spreadsheet opens as text, never as a formula."""

import pandas as pd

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
