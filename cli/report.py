"""`clickscape report`."""

import argparse
import textwrap

import pandas as pd

from clickscape.cli.arguments import chosen_options, goal_options, reading_options
from clickscape.cli.inputs import event_files
from clickscape.cli.outputs import keep_model, printable, refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.dashboard.demo import demo_dataset
from clickscape.dashboard.report.document import NEEDS, Report, reported
from clickscape.pipeline.analysis import Analysis, open_log
from clickscape.pipeline.analysis.saved_models import checked_model, with_model
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.export import write_output
from clickscape.pipeline.progress import READING
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.wording import counted, shortened
from clickscape.pipeline.workspace.datasets import Dataset
from clickscape.pipeline.workspace.folder import Workspace, name_of_files

MOST_HIDDEN = 40  # names that are listed; all that the report prints are


def run(options: argparse.Namespace) -> None:
    refuse_to_overwrite([*options.files, options.use_model], [options.out, options.save_model])
    chosen, goal = chosen_options(options), goal_options(options)
    model = options.use_model and checked_model(
        options.use_model, chosen | {"before_funnel": options.before_funnel or None}
    )
    workspace, shown = Workspace(options.workspace), {"real_ids": options.real_ids, "sensitive": options.sensitive}
    with progress_bar() as progress, event_files(options, progress) as files:
        progress(READING, 0)
        if files:
            analysis = open_log(files, workspace=workspace, **reading_options(options), **chosen)
        else:
            analysis = Analysis.of_dataset(workspace, demo_dataset(workspace).id, Settings(**chosen))
        if model:
            analysis, goal["before_funnel"] = with_model(analysis, model), False
        analysis = analysis.with_goal(**goal).with_segments(dict(options.segment))
        known, kept = analysis.dataset_id, analysis.dataset_id in workspace.datasets
        dataset = workspace.datasets[known] if kept else Dataset(name_of_files(files), False, (known,))
        reported(analysis, **shown).work.do(NEEDS, progress)
        if options.hide:
            review = analysis.review(**shown)
            analysis = analysis.hiding(_keys(options.hide, pd.concat([review.named(), review.hidden()])))
            reported(analysis, **shown).work.do(NEEDS, progress)
        progress("Writing the report", 1)
        report, review = Report(reported(analysis, **shown), dataset), analysis.review(**shown)
        named, hidden = (each.drop_duplicates("name") for each in (review.named_in(report.text), review.hidden()))
    _list(f"It hides {counted(len(hidden), 'name')}", hidden["name"], MOST_HIDDEN)
    _list(f"It prints {counted(len(named), 'name')}", named["name"], len(named))
    print("A sensitive page can go unrecognised. To hide one of these, add --hide NAME.")
    if not options.preview:
        write_output(options.out, report.html)
        print(f"Wrote {options.out} ({options.out.stat().st_size / 1e6:.1f} MB). {review.ids_remark}")
        keep_model(analysis, options.save_model)


def _keys(wanted: list[str], names: pd.DataFrame) -> list[str]:
    """The keys of the pages, sections and events that go by some names or addresses, in any letter case."""
    keys = []
    for text in wanted:
        found = names["key"][(names["name"].str.lower() == text.lower()) | (names["address"] == text.lower())]
        if found.empty:
            raise InputError(f"No page or event goes by “{text}”. --preview lists the names.")
        keys += found.tolist()
    return keys


def _list(title: str, names: pd.Series, most: int) -> None:
    listed = [shortened(printable(name), 80) for name in names.head(most)]
    listed += [f"and {len(names) - most:,} more"] * (len(names) > most)
    print(title + (":" if listed else "."), *textwrap.wrap(" · ".join(listed), 116), sep="\n  ")
