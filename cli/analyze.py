"""`clickscape analyze`."""

import argparse
from typing import Any

from clickscape.cli.arguments import chosen_options, goal_options, reading_options
from clickscape.cli.inputs import event_files
from clickscape.cli.outputs import keep_model, refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.analysis import FILES, analyze
from clickscape.pipeline.wording import counted, percent
from clickscape.pipeline.workspace.folder import Workspace


def run(options: argparse.Namespace) -> None:
    outputs = [options.out / name for name in FILES]
    refuse_to_overwrite([*options.files, options.labels, options.use_model], [*outputs, options.save_model])
    with progress_bar() as report, event_files(options, report) as files:
        analysis = analyze(
            files,
            labels=options.labels,
            workspace=Workspace(options.workspace),
            scheduler=options.scheduler,
            progress=report,
            use_model=options.use_model,
            **reading_options(options),
            **chosen_options(options),
            **goal_options(options),
        )
    analysis.write(options.out)
    summary = analysis.summary
    print(f"Read {counted(summary['events_read'], 'event')} of {counted(summary['visitors'], 'visitor')}.")
    for remark in analysis.remarks:
        print(remark)
    for cluster in analysis.clusters.itertuples():
        print(f"{cluster.visitors:>9,} {cluster.share:>4.0%}  {cluster.cluster_name}")
    print(f"Found {counted(summary['outliers'], 'outlier')}.")
    if "labels" in summary:
        _print_labels(summary["labels"])
    print(f"Wrote visitors.csv, clusters.csv and summary.json to {options.out}")
    keep_model(analysis, options.save_model)


def _print_labels(about: dict[str, Any]) -> None:
    print(f"Learnt from {counted(about['known'], 'label')}.", *about["remarks"], sep="\n")
    for name, figures in about["classes"].items():
        measured = (key for key in ("recall", "precision") if figures[key] is not None and figures["enough_labels"])
        tested = "".join(f", {key} {percent(figures[key])}" for key in measured)
        print(f"{figures['visitors']:>9,}  {name} ({figures['known']:,} known{tested})")
    if about["not_sure"]:
        print(f"{about['not_sure']:>9,}  not sure")
