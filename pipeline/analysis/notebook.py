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
    health = [notice["text"] for notice in summary["health"]]
    others = [remark for remark in remarks if remark not in health]
    facts = " ".join([f"{', '.join(counts)} and {counted(summary['outliers'], 'outlier')}.", *others])
    notices = f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in health)}</ul>" if health else ""
    head = "".join(f"<th {LEFT}>{name}</th>" for name in HEADS)
    rows = "".join(map(_row, clusters.itertuples()))
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>"
    return f"<h3>{title}</h3><p>{escape(facts)}</p>{notices}{table}"


def _row(cluster: Any) -> str:
    cells = (
        cluster.cluster,
        f"<b>{escape(cluster.cluster_name)}</b><br>{escape(cluster.description)}",
        f"{cluster.visitors:,}",
        percent(cluster.share),
        "–" if pd.isna(cluster.stability) else percent(cluster.stability),
        escape(cluster.patterns).replace("elsewhere); ", "elsewhere)<br>"),
    )
    return f"<tr>{''.join(f'<td {LEFT}>{cell}</td>' for cell in cells)}</tr>"
