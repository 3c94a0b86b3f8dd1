"""`clickscape analyze`."""

import argparse
from typing import Any

from clickscape.cli.arguments import chosen_options, goal_options, reading_options
from clickscape.cli.inputs import event_files
from clickscape.cli.outputs import keep_model, printable, refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.analysis import FILES, Analysis, analyze
from clickscape.pipeline.wording import counted, percent
from clickscape.pipeline.workspace.folder import Workspace

TOP_FINDINGS = 5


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
    analysis = analysis.with_segments(dict(options.segment))
    analysis.write(options.out)
    summary = analysis.summary
    print(f"Read {counted(summary['events_read'], 'event')} of {counted(summary['visitors'], 'visitor')}.")
    for remark in analysis.remarks:
        print(printable(remark))
    for cluster in analysis.clusters.itertuples():
        print(f"{cluster.visitors:>9,} {cluster.share:>4.0%}  {printable(cluster.cluster_name)}")
    print(f"Found {counted(summary['outliers'], 'outlier')}.")
    _print_goal(analysis)
    _print_findings(analysis)
    if "labels" in summary:
        _print_labels(summary["labels"])
    *written, last = (name for name in FILES if analysis.funnel or name != "funnel.csv")
    print(f"Wrote {', '.join(written)} and {last} to {options.out}")
    keep_model(analysis, options.save_model)


def _print_goal(analysis: Analysis) -> None:
    if funnel := analysis.funnel:
        outcome, proposed = funnel.outcome(), ", proposed from the log" * funnel.is_proposed
        reached = f"{outcome.reached:,} of {counted(outcome.visitors, 'visitor')} ({percent(outcome.rate)})"
        print(printable(f"The goal{proposed}: {funnel.goal}. Reached by {reached}."))
    elif analysis.goal_problem:
        print(analysis.goal_problem)


def _print_findings(analysis: Analysis) -> None:
    count = len(analysis.findings)
    shown = f", the first {TOP_FINDINGS} of {count}" * (count > TOP_FINDINGS)
    print(f"Findings{shown}:" if count else "No findings.")
    for number, finding in enumerate(analysis.findings[:TOP_FINDINGS], 1):
        print(f"{number:>3}. {printable(finding.title)}")


def _print_labels(about: dict[str, Any]) -> None:
    print(f"Learnt from {counted(about['known'], 'label')}.", *about["remarks"], sep="\n")
    for name, figures in about["classes"].items():
        measured = (key for key in ("recall", "precision") if figures[key] is not None and figures["enough_labels"])
        tested = "".join(f", {key} {percent(figures[key])}" for key in measured)
        print(f"{figures['visitors']:>9,}  {name} ({figures['known']:,} known{tested})")
    if about["not_sure"]:
        print(f"{about['not_sure']:>9,}  not sure")
