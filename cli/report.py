"""`clickscape report`."""

import argparse

from clickscape.cli.arguments import chosen_settings
from clickscape.cli.inputs import event_files
from clickscape.cli.outputs import refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.dashboard.demo import demo_dataset
from clickscape.dashboard.report.document import NEEDS, report_of
from clickscape.dashboard.report.view import ReportView
from clickscape.pipeline.analysis.masking.run import masked
from clickscape.pipeline.engine.scheduling import complete
from clickscape.pipeline.export import write_output
from clickscape.pipeline.ingest.choices import Choices
from clickscape.pipeline.progress import READING
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.datasets import Dataset
from clickscape.pipeline.workspace.folder import Workspace, name_of_files


def run(options: argparse.Namespace) -> None:
    refuse_to_overwrite(options.files, [options.out])
    workspace, settings = Workspace(options.workspace), Settings(**chosen_settings(options))
    with progress_bar() as report, event_files(options, report) as files:
        report(READING, 0)
        if files:
            real = workspace.run_on_files(files, Choices(dict(options.column), dates=options.dates), settings)
        else:
            real = workspace.run(demo_dataset(workspace).id, settings)
        kept = real.dataset in workspace.datasets
        dataset = workspace.datasets[real.dataset] if kept else Dataset(name_of_files(files), False, (real.dataset,))
        shown = masked(real, real_ids=options.real_ids, sensitive=options.sensitive)
        complete(shown.plain, NEEDS, report)
        report("Writing the report", 1)
        write_output(options.out, report_of(ReportView(shown, dataset)))
    ids, topics = "real ids" if options.real_ids else "aliases", "with" if options.sensitive else "without"
    print(
        f"Wrote {options.out} ({options.out.stat().st_size / 1e6:.1f} MB), under {ids} and {topics} sensitive topics."
    )
