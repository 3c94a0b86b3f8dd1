"""The ranked list of what is worth fixing."""

from dash import dcc, html

from clickscape.dashboard.components.panel import data, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.view import FILTERS, View
from clickscape.pipeline.analysis.findings import Finding
from clickscape.pipeline.wording import counted

LEADING = 3
TITLE = "What to fix"
CAPTION = "Found by general rules, the weightiest first. Each says what goes with what, and not why."
WHO = {"wall": " who were stopped", "dead end": " who left", "group": " who did not go on"}


def findings_strip(view: View) -> html.Section | html.P:
    """The leading few side by side. The rest, and all evidence, are folded away so that the map stays in sight."""
    if not (found := view.analysis.findings):
        return html.P([html.Strong(f"{TITLE}. "), _nothing(view)], className="caption")
    rest = found[LEADING:]
    summary = html.Summary(f"Evidence, and {len(rest)} more" if rest else "Evidence")
    folded = html.Details([summary, _list(view, rest, LEADING) if rest else None])
    return panel(TITLE, CAPTION, _list(view, found[:LEADING]), folded, kind="to-fix brief")


def findings_panel(view: View) -> html.Section:
    """All of them, for a report."""
    found = view.analysis.findings
    return panel(
        TITLE, CAPTION, _list(view, found, linked=False) if found else empty(_nothing(view)), kind="to-fix listed"
    )


def _nothing(view: View) -> str:
    """A finding about a hidden or a filtered page is left out, so then this is no all-clear."""
    partly = view.analysis.privacy_remarks or any(getattr(view.analysis.settings, name) for name in FILTERS)
    return "Nothing stands out beyond chance" + (", among the pages that are shown." if partly else ".")


def _list(view: View, found: list[Finding], skipped: int = 0, linked: bool = True) -> html.Ol:
    items = [
        html.Li([html.H3(each.title), html.P(each.evidence), _who(view, each, linked)], **data(rank=str(rank)))
        for rank, each in enumerate(found, skipped + 1)
    ]
    return html.Ol(items, className="findings")


def _who(view: View, finding: Finding, linked: bool) -> dcc.Link | html.Small | None:
    if not finding.group:
        return dcc.Link("See the data’s health ›", href=view.link("/data")) if linked and not view.presenting else None
    who = counted(finding.visitors, "id" if finding.kind == "fleet" else "visitor") + WHO.get(finding.kind, "")
    return dcc.Link(f"See the {who} ›", href=view.link("/cluster", group=finding.group)) if linked else html.Small(who)
