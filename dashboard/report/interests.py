"""A report's panel on a group's interests."""

from typing import Any

from dash import html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.panel import chart, panel
from clickscape.dashboard.figures.interests import lift_text, topic_colour, tree_chart
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis.interests import ROOT, lineage, name_of
from clickscape.pipeline.wording import percent

TOPICS = 8  # listed
WEDGES, WEDGES_IN_ALL = 120, 4000  # of one tree and of all; the lightest are left out


def interests_panel(view: ReportView, key: str, title: str) -> html.Section | None:
    subject = view.analysis.interests(key)
    tree = subject.profile.tree
    if tree.empty:
        return None
    lifts = tree["lift"].notna().any()
    lines = [
        Bar(_last_two(node.category), node.share, _share(node), topic_colour(node.category))
        for node in tree[tree["category"] != ROOT].nlargest(TOPICS, "own").nlargest(TOPICS, "share").itertuples()
    ]
    wedges = min(WEDGES, WEDGES_IN_ALL // view.analysis.summary["k"])
    caption = (
        f"The topics of the pages viewed, from broad in the middle to narrow outside. {subject.profile.summary}"
        + " Pages such as login and cart have no topic." * bool(subject.profile.unclassified)
        + " 2× means twice everyone else’s share." * bool(lifts)
        + " Counted in a sample of the visitors." * subject.sampled
        + " The smallest topics are not drawn." * (len(tree) > wedges)
    )
    drawn = chart(tree_chart(tree.head(wedges), "sunburst", ROOT), name="Topics by weight", kind="topics")
    return panel(title, caption, html.Div([drawn, bars(lines, 1)], className="grid halves interests"))


def _last_two(category: str) -> str:
    return " › ".join(map(name_of, lineage(category)[1:][-2:]))


def _share(node: Any) -> str:
    return " · ".join(filter(None, [percent(node.share), lift_text(node.lift)]))
