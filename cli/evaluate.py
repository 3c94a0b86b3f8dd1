"""`clickscape evaluate`."""

import argparse
import sys
from functools import partial

import pandas as pd

from clickscape.cli.arguments import chosen_options, reading_options
from clickscape.cli.inputs import event_files
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.analysis import evaluate
from clickscape.pipeline.workspace.folder import Workspace

DECIMALS = "{:.3f}".format


def run(options: argparse.Namespace) -> None:
    with progress_bar() as report, event_files(options, report) as files:
        found = evaluate(
            files,
            attribute=options.attribute,
            labels=options.labels,
            workspace=Workspace(options.workspace),
            progress=report,
            tell=partial(print, file=sys.stderr),
            **reading_options(options),
            **chosen_options(options),
        )
    print(f"Compared on {found.visitors:,} visitors.")
    if baseline := found.baseline:
        print(
            f"Baseline, always guessing “{baseline.label}”: average precision {baseline.average_precision:.3f}, "
            f"accuracy {baseline.accuracy:.3f}, balanced accuracy {baseline.balanced_accuracy:.3f}.\n"
            "Models are ranked by average precision: how well they put the visitors of each other label first."
        )
    for title, rows in found.scores.groupby("table", sort=False):
        rows = rows.sort_values("rank", kind="stable").drop(columns="table")
        _show(title, rows.set_index(["model", "scheme"]).dropna(axis=1, how="all"))
    for measure, name in (("accuracy", "Accuracy"), ("average_precision", "Average precision")):
        for title, points, along in (
            ("neighbours (figure 8.1)", found.by_neighbours, "neighbours"),
            ("share of labels known (figure 8.2)", found.by_share, "share"),
        ):
            _show(f"{name} by {title}", points.pivot_table(measure, "method", along, sort=False))
    _show("Stability (ARI with half of the visitors)", found.stability.set_index(["model", "scheme"]))
    _show("Agreement (ARI)", found.agreement)


def _show(title: str, table: pd.DataFrame) -> None:
    if len(table):
        print(f"\n{title}\n{table.to_string(na_rep='-', float_format=DECIMALS, sparsify=False)}")
