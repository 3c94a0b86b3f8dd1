"""The report's trees of interests: by topic, and by the site's own sections."""

from dash import html

from clickscape.dashboard.components.bars import Bar, bars
from clickscape.dashboard.components.interests.standouts import noun_of, standout_cards
from clickscape.dashboard.components.panel import chart, panel
from clickscape.dashboard.figures.interests import category_colour, colouring, lift_text, tree_chart
from clickscape.dashboard.figures.theme import MUTED
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis.interests import ROOT, Subject, name_of
from clickscape.pipeline.wording import percent

LISTED = 7  # branches of one tree
WEDGES, WEDGES_IN_ALL = 120, 4000  # of one tree and of all; the lightest are left out


def interests_panel(view: ReportView, key: str, title: str) -> html.Div | None:
    """The topics under this `title`, and then the sections. A tree that is empty is left out."""
    topics, wedges = view.analysis.interests(key), min(WEDGES, WEDGES_IN_ALL // (2 * view.analysis.summary["k"]))
    trees = {title: topics, "By section of the site": topics.by_section()}
    panels = [_panel(name, subject, wedges) for name, subject in trees.items() if len(subject.profile.tree)]
    return html.Div(panels, className="stack") if panels else None


def share_bars(subject: Subject, opening: str) -> list[Bar]:
    """The heaviest children of `opening`, and then all the rest. They do not overlap, and add up to the whole."""
    tree, outline = subject.profile.tree, colouring(subject, opening)
    children = tree[tree["parent"] == opening].head(LISTED)
    lines = [
        Bar(
            name_of(node.category),
            node.share,
            " · ".join(filter(None, [percent(node.share), lift_text(node.lift)])),
            category_colour(node.category, outline),
        )
        for node in children.itertuples()
    ]
    inside = tree.set_index("category")["share"][opening]
    others = f"Other {noun_of(subject)}s" if opening == ROOT else f"The rest of {name_of(opening)}"
    rests = {others: inside - children["share"].sum(), f"Outside {name_of(opening)}": 1 - inside}
    return lines + [Bar(name, share, percent(share), MUTED) for name, share in rests.items() if round(share, 9) > 0]


def _panel(title: str, subject: Subject, wedges: int) -> html.Section:
    profile, tree = subject.profile, subject.profile.tree
    drawn = tree.head(wedges)
    opening = subject.outline.opening if (drawn["parent"] == subject.outline.opening).any() else ROOT
    cards = standout_cards(subject, opening, clickable=False)
    caption = [
        "First, what they view more than everyone else." * bool(cards),
        "2× means twice everyone else’s share." * bool(tree["lift"].notna().any()),
        f"The {noun_of(subject)}s{'' if opening == ROOT else f' within {name_of(opening)}'} run from broad in the "
        f"middle to narrow outside. {profile.summary}",
        *(each for each in subject.filters if each not in subject.log_filters),  # those are in the summary
        "Counted in a sample of the visitors." * subject.sampled,
        "The smallest are not drawn." * (len(tree) > wedges),
    ]
    figure = tree_chart(drawn, "sunburst", opening, colouring(subject, opening))
    halves = [chart(figure, name=f"{noun_of(subject).capitalize()}s by weight", kind="topics")]
    halves.append(bars(share_bars(subject, opening), 1))
    return panel(title, " ".join(filter(None, caption)), cards, html.Div(halves, className="grid halves interests"))
