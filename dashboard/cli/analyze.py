"""`clickscape analyze`."""

import argparse

from clickscape.dashboard.cli.arguments import chosen_settings
from clickscape.dashboard.cli.progress import progress_bar
from clickscape.pipeline.api import analyze
from clickscape.pipeline.results import remarks
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.folder import Workspace


def run(options: argparse.Namespace) -> None:
    with progress_bar() as report:
        analysis = analyze(
            options.files,
            columns=dict(options.column),
            workspace=Workspace(options.workspace),
            progress=report,
            **chosen_settings(options),
        )
    analysis.write(options.out)
    summary = analysis.summary
    print(f"Read {counted(summary['events_read'], 'event')} of {counted(summary['visitors'], 'visitor')}.")
    for remark in remarks(summary):
        print(remark)
    for cluster in analysis.clusters.itertuples():
        print(f"{cluster.visitors:>9,} {cluster.share:>4.0%}  {cluster.cluster_name}")
    print(f"Found {counted(summary['outliers'], 'outlier')}.")
    print(f"Wrote visitors.csv, clusters.csv and summary.json to {options.out}")
