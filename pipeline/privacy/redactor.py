"""The gate that every table passes on its way out of an analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct
from clickscape.pipeline.privacy.aliases import Aliases
from clickscape.pipeline.privacy.columns import Kind, Table
from clickscape.pipeline.privacy.quotes import unquoted, with_quotes_replaced

HIDDEN = "(hidden)"


@dataclass(frozen=True, eq=False)
class Redactor:
    """Turns ids into aliases, and lets text from the log through only if its vocabulary lists it.

    `vocabulary(personal)` is indexed by the texts that have been cleared, and holds what to show for each. Any other
    text is `HIDDEN`. Both are asked for on first need. A redactor without them only checks the columns.
    """

    aliases: Callable[[], Aliases] | None = None
    vocabulary: Callable[[bool], pd.Series] | None = None

    def __call__(self, declared: Table, table: pd.DataFrame) -> pd.DataFrame:
        shown = table.copy(deep=False)
        for name, kind in declared.kinds(table).items():
            if kind not in (Kind.NUMBER, Kind.TERM):
                shown[name] = self._column(table[name].astype("str"), kind, declared.personal)
        return shown

    def _column(self, texts: pd.Series, kind: Kind, personal: bool) -> pd.Series:
        if kind is Kind.QUOTING:
            cleared = partial(self._column, kind=Kind.LOG_TEXT, personal=personal)
            return with_quotes_replaced(texts, cleared) if self.vocabulary else unquoted(texts)
        if kind is Kind.LOG_TEXT and self.vocabulary:
            return on_distinct(texts.fillna(""), partial(_looked_up, self.vocabulary(personal)))
        if kind is Kind.ID and self.aliases:
            return self.aliases().of_ids(texts).fillna(HIDDEN)
        if kind is Kind.USER_TEXT and self.aliases:
            in_text = self.aliases().in_text
            return on_distinct(texts.fillna(""), lambda distinct: distinct.map(in_text).astype("str"))
        return texts


def _looked_up(vocabulary: pd.Series, texts: pd.Series) -> pd.Series:
    return texts.map(vocabulary).astype("str").fillna(HIDDEN).mask(texts == "", "")
