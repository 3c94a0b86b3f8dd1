"""How an analysis shows itself in a notebook."""

from html import escape
from typing import Any

import pandas as pd

from clickscape.pipeline.wording import counted, percent

LEFT = 'style="text-align:left;vertical-align:top"'
HEADS = ("", "Kind of visitor", "Visitors", "Share", "Stability", "What sets them apart")


def as_html(summary: dict[str, Any], remarks: list[str], clusters: pd.DataFrame) -> str:
    """A heading, the remarks and a line for each cluster, in the notebook's own style."""
    title = f"{counted(summary['k'], 'kind')} of visitor" if summary["clear_groups"] else "No clear groups"
    counts = [counted(summary[key], noun) for key, noun in (("visitors", "visitor"), ("events_read", "event"))]
    facts = " ".join([f"{', '.join(counts)} and {counted(summary['outliers'], 'outlier')}.", *remarks])
    head = "".join(f"<th {LEFT}>{name}</th>" for name in HEADS)
    rows = "".join(map(_row, clusters.itertuples()))
    return f"<h3>{title}</h3><p>{escape(facts)}</p><table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"


def _row(cluster: Any) -> str:
    cells = (
        cluster.cluster,
        f"<b>{escape(cluster.cluster_name)}</b>",
        f"{cluster.visitors:,}",
        percent(cluster.share),
        "–" if pd.isna(cluster.stability) else percent(cluster.stability),
        escape(cluster.patterns).replace("elsewhere); ", "elsewhere)<br>"),
    )
    return f"<tr>{''.join(f'<td {LEFT}>{cell}</td>' for cell in cells)}</tr>"
