"""Tables as Markdown."""

import pandas as pd


def markdown(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join("| " + " | ".join(map(_cell, row)) + " |" for row in rows)


def _cell(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def spread(values: pd.Series) -> str:
    """The mean and the range."""
    return f"{values.mean():.3f} ({values.min():.3f} to {values.max():.3f})"


def listed(values: pd.Series) -> str:
    return ", ".join(map(str, values))
