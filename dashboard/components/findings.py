"""The ranked list of what is worth fixing."""

from dash import dcc, html

from clickscape.dashboard.components.panel import data, panel
from clickscape.dashboard.components.states import empty
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.findings import Finding
from clickscape.pipeline.wording import counted

LEADING = 3
TITLE = "What to fix"
CAPTION = "Found by general rules, the weightiest first. Each says what goes with what, and not why."
NOTHING = "Nothing stands out beyond chance: no error page, wall, dead end, loop, lagging group or sudden change."
WHO = {"wall": " who were stopped", "dead end": " who left", "group": " who did not go on"}


def findings_strip(view: View) -> html.Section | html.P:
    """The leading few side by side, and the rest folded away, so that the map stays in sight."""
    if not (found := view.analysis.findings):
        return html.P([html.Strong(f"{TITLE}. "), NOTHING], className="caption")
    rest = html.Details([html.Summary(f"{len(found) - LEADING} more"), _list(view, found[LEADING:], LEADING)])
    return panel(TITLE, CAPTION, _list(view, found[:LEADING]), rest if len(found) > LEADING else None, kind="to-fix")


def findings_panel(view: View) -> html.Section:
    """All of them, for a report."""
    found = view.analysis.findings
    return panel(TITLE, CAPTION, _list(view, found, linked=False) if found else empty(NOTHING), kind="to-fix listed")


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
