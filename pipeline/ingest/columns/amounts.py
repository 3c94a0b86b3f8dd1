"""Amounts of money. The catalog holds one as a plain decimal, followed by its currency if the log names it."""

import re

import numpy as np
import pandas as pd

from clickscape.pipeline.ingest.columns.ids import NULL, without_placeholders

DECIMALS = 8  # enough for any currency, and few enough to drop the noise of a float
CURRENCY = r"\b[A-Z]{3,8}\b|\b[A-Z]{0,2}\p{Sc}|\p{Sc}|zł|Kč|kr"  # a code such as EUR, or a sign such as € or R$
# The signs that only one currency has. `$`, `¥` and `kr` each stand for several, and so stay as they are.
CODES = {"€": "EUR", "£": "GBP", "US$": "USD", "R$": "BRL", "₹": "INR", "zł": "PLN", "Kč": "CZK"}
OTHER_CURRENCY = (
    r"[\p{L}\d][\p{L}\d .]{0,23}"  # in a column of currencies: a name or a number, such as 978 for the euro
)
COLUMN_NAMES = "currency currency_code order_currency transaction_currency purchase_currency price_currency ccy"


def currency_names(amount: str) -> list[str]:
    """The names that the currency of a column may go by: `revenue_amount` has `revenue_currency`, or `currency`."""
    if re.search("(?i)(?:usd|(?<!val)eur)$", amount):  # it has been converted already; `valeur` is French for value
        return []
    return [f"{amount}_currency", f"{amount.lower().removesuffix('amount')}_currency", *COLUMN_NAMES.split()]


def with_currency(amount: str, currency: str) -> str:
    """SQL for an amount's text with that of its currency, after a bar."""
    return f"concat_ws('|', nullif(nullif({amount}, ''), '{NULL}'), if({amount} <> '', {currency}, NULL))"


def tidied(texts: pd.Series) -> pd.Series:
    """`1.234,50 €` and `1,234.50|eur` as `1234.5 EUR`. What is no number becomes ""."""
    written = texts.str.replace(r"(?s)\|.*", "", regex=True)
    stated = without_placeholders(texts.str.replace(r"^[^|]*\|?", "", regex=True).str.strip())
    stated = stated.mask(stated.str.fullmatch("[a-zA-Z]{3,8}"), stated.str.upper())
    currency = _currency(stated).where(lambda found: found != "", _currency(written)).replace(CODES)
    currency = currency.mask((currency == "") & stated.str.fullmatch(OTHER_CURRENCY), "(" + stated + ")")
    bare = written.str.replace(rf"(?:{CURRENCY})(?:\.$|\. )?|[\s\x{{a0}}\x{{202f}}']", "", regex=True)
    decimal_comma = bare.str.contains(r",(?:\d{1,2}|\d{4,})$|\..*,|^-?0,")
    bare = bare.mask(decimal_comma, bare.str.replace(".", "").str.replace(",", ".")).str.replace(",", "")
    numbers = pd.to_numeric(bare, errors="coerce").astype(float).round(DECIMALS)
    plain = numbers[np.isfinite(numbers)].map(lambda number: np.format_float_positional(number, trim="-")).astype("str")
    return (plain + " " + currency[plain.index]).str.rstrip().reindex(texts.index, fill_value="")


def split(amounts: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """The numbers (NaN for none) and the currencies of some of a catalog's amounts."""
    numbers = pd.to_numeric(amounts.str.replace(" .*", "", regex=True), errors="coerce")
    return numbers.to_numpy(float, na_value=np.nan), amounts.str.replace(r"^\S* ?", "", regex=True)


def _currency(texts: pd.Series) -> pd.Series:
    return texts.str.replace(rf"(?s)^.*?({CURRENCY}).*|^.*", r"\1", regex=True)
