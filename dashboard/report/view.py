"""What a report is about."""

from clickscape.dashboard.view import View
from clickscape.pipeline.analysis.masking.run import MaskedRun
from clickscape.pipeline.workspace.datasets import Dataset


class ReportView(View):
    """A view without a server: its run is given, and its links lead to places in the file."""

    run: MaskedRun

    def __init__(self, run: MaskedRun, dataset: Dataset, goal: str = "") -> None:
        vars(self).update(run=run, dataset=dataset, params={"goal": goal})

    def link(self, path: str, **params: object) -> str:
        return f"#cluster-{params['group']}" if path == "/cluster" else ""
