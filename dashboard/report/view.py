"""What a report is about."""

from clickscape.dashboard.view import View
from clickscape.pipeline.analysis import Analysis
from clickscape.pipeline.workspace.datasets import Dataset


class ReportView(View):
    """A view without a server: its analysis is given, and its links lead to places in the file."""

    def __init__(self, analysis: Analysis, dataset: Dataset) -> None:
        vars(self).update(analysis=analysis, dataset=dataset, params={})

    @property
    def title(self) -> str:
        return f"Who visits: {self.dataset.public_name}" if self.dataset.public_name else "Who visits the site"

    def link(self, path: str, **params: object) -> str:
        return f"#cluster-{params['group']}" if path == "/cluster" else ""
