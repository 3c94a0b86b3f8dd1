"""Lists of pages, each with its category and a way to correct it."""

from typing import Any

import pandas as pd
from dash import html

from clickscape.dashboard.components.interests.choices import SHOWN
from clickscape.dashboard.components.interests.edits import edit_button
from clickscape.dashboard.components.panel import change_button, data
from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.interests import Subject, trail_of
from clickscape.pipeline.wording import counted, percent, shortened

LISTED, MORE, MOST = 6, 25, 200  # Dash spends a millisecond or more on each component
LONGEST = 160  # characters of a title or an address


def page_list(view: View, pages: pd.DataFrame, subject: Subject, param: str) -> list[Any]:
    """The URL's `param` holds the number of rows that are wanted. Pages that may not be named are counted."""
    count, (pages, others) = min(max(view.number(param) or 0, LISTED), MOST), subject.listed(pages)
    rows = html.Ul([_row(page, subject, param) for page in pages.head(count).itertuples()], className="pages")
    why = "Beside one person, a page is named only if it is known to be harmless." if subject.is_one_person else ""
    reveal = None if view.presenting else change_button("Show all, sensitive ones too", sensitive=SHOWN)
    rest = html.Div([f"{counted(others, 'page')} not shown. {why}", reveal], className="spread caption")
    after = [rest] if others else []
    if len(pages) <= count:
        return [rows, *after]
    more = change_button("Show more", **{param: count + MORE}) if count < MOST else None
    return [rows, html.Div([f"The first {count} of {len(pages):,} pages.", more], className="spread caption"), *after]


def grounds(score: float, terms: str) -> str:
    return f"{percent(score)} sure" + (f" · {terms}" if terms else "") if score else "No category is likely enough"


def _row(page: Any, subject: Subject, param: str) -> html.Li:
    # Addresses are not links: following one would tell its site who is reading the history.
    address = shortened(page.url.partition("://")[2] or page.url, LONGEST)
    title, visits = shortened(page.title, LONGEST) or address, f"{counted(page.visits, 'visit')} · {address}"
    name, category = html.Div(title, title=title, **data(below=visits)), trail_of(page.category) or "Unclassified"
    key = f"{subject.key} {param} {page.Index}"  # keeps the focus on its page when the order changes
    if subject.profile.by_section:
        return html.Li([name, html.Div(category, title=category)], id=key)
    why = "Corrected by you" if page.corrected else grounds(page.score, page.terms)
    button = (
        edit_button("Remove", "ask to uncorrect", subject.source, page.url, page.title, title="Remove your correction")
        if page.corrected
        else edit_button("Correct", "correct", subject.source, page.url, page.title)
    )
    return html.Li([name, html.Div(category, title=f"{category}\n{why}", **data(below=why)), button], id=key)
