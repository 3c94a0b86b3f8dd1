"""The file: the sections, the dashboard's styles and Plotly, all inline."""

import base64
import hashlib
from importlib.resources import files

from dash import html
from plotly.offline import get_plotlyjs

from clickscape import assets
from clickscape.dashboard.report.markup import markup
from clickscape.dashboard.report.sections import closing, cluster_section, opening
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis import results
from clickscape.pipeline.analysis.masking import run as masking
from clickscape.pipeline.wording import counted

NEEDS = (*results.NEEDS, *masking.NEEDS)
MOST_BYTES = 9_900_000  # with the frame around it, under the 10 MB that mail servers accept
FRAME = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=968">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{styles}</style>
</head>
<body>
<main class="report"><noscript><p class="banner">Open this file in a browser to see its charts.</p></noscript>
{body}
</main>
<script>{script}</script>
</body>
</html>
"""


def report_of(view: ReportView) -> str:
    """`NEEDS` must have been worked out."""
    own, shared = files(__package__), files(assets)
    sheets = [*sorted((file for file in shared.iterdir() if file.name.endswith(".css")), key=str), own / "report.css"]
    styles = "".join(sheet.read_text("utf-8") for sheet in sheets)
    script = ";\n".join(
        [get_plotlyjs(), *(file.read_text("utf-8") for file in (shared / "save.js", own / "report.js"))]
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data: blob:"
    first, last = markup(opening(view)), markup(closing(view))
    clusters = _clusters(view, MOST_BYTES - len((styles + script + first + last).encode()))
    title = markup(f"Clickscape report: {view.dataset.name}")
    return FRAME.format(policy=policy, title=title, styles=styles, body=first + clusters + last, script=script)


def _clusters(view: ReportView, room: int) -> str:
    """The largest first, for as long as there is `room`, in bytes."""
    portraits, sections = results.cluster_portraits(view.run), list[str]()
    for portrait in portraits:
        section = markup(cluster_section(view, portrait))
        if (room := room - len(section.encode())) < 0:
            left = counted(len(portraits) - len(sections), "cluster")
            sections.append(markup(html.P(f"To stay under 10 MB, this file omits {left}.", className="banner")))
            break
        sections.append(section)
    return "".join(sections)
