"""The file: the sections, the dashboard's styles and Plotly, all inline."""

import base64
import hashlib
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files

from dash.html import P, Section
from plotly.offline import get_plotlyjs

from clickscape import assets
from clickscape.dashboard.report.markup import markup, words_in
from clickscape.dashboard.report.sections import closing, cluster_section, opening
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis import Analysis, Need
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.datasets import Dataset

NEEDS = (Need.CLUSTERS, Need.FINDINGS, Need.INTERESTS)
SCRIPTS = ("save.js", "small-charts.js", "touch.js")  # those of the dashboard that its charts need
MOST_BYTES = 9_900_000  # with the frame around it, under the 10 MB that mail servers accept
FRAME = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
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


def reported(analysis: Analysis, **shown: bool) -> Analysis:
    """The analysis as a report has it: redacted but for what is `shown`, and with the refined map."""
    return analysis.having(refine_map=True).redacted(**shown)


@dataclass(frozen=True)
class Report:
    analysis: Analysis  # a `reported` one, whose `NEEDS` have been worked out
    dataset: Dataset

    @property
    def text(self) -> str:
        """All the words in it, those in its charts included."""
        return words_in(self._sections)

    @property
    def html(self) -> str:
        own, shared = files(__package__), files(assets)
        sheets = sorted((file for file in shared.iterdir() if file.name.endswith(".css")), key=str)
        styles = "".join(sheet.read_text("utf-8") for sheet in (*sheets, own / "report.css"))
        scripts = (file.read_text("utf-8") for file in (*(shared / name for name in SCRIPTS), own / "report.js"))
        script = ";\n".join([get_plotlyjs(), *scripts])
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy = f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; img-src data: blob:"
        first, *clusters, last = map(markup, self._sections)
        body = first + _fitting(clusters, MOST_BYTES - len((styles + script + first + last).encode())) + last
        title = markup(ReportView(self.analysis, self.dataset).title)
        return FRAME.format(policy=policy, title=title, styles=styles, body=body, script=script)

    @cached_property
    def _sections(self) -> list[Section]:
        view = ReportView(self.analysis, self.dataset)
        clusters = (
            cluster_section(view, self.analysis.portrait(group)) for group in self.analysis.groups if group.size
        )
        return [opening(view), *clusters, closing(view)]


def _fitting(clusters: list[str], room: int) -> str:
    """The clusters' sections, the largest first, for as long as there is `room`, in bytes."""
    for count, section in enumerate(clusters):
        if (room := room - len(section.encode())) < 0:
            omitted = f"To stay under 10 MB, this file omits {counted(len(clusters) - count, 'cluster')}."
            return "".join([*clusters[:count], markup(P(omitted, className="banner"))])
    return "".join(clusters)
