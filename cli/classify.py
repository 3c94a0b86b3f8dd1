"""`clickscape classify`."""

import argparse

from clickscape.cli.outputs import refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.analysis.categories import classify_file
from clickscape.pipeline.analysis.interests import UNCLASSIFIED
from clickscape.pipeline.export import to_csv, write_output
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.folder import Workspace


def run(options: argparse.Namespace) -> None:
    refuse_to_overwrite([options.pages], [options.out])
    workspace = Workspace(options.workspace)
    with progress_bar() as report:
        found = classify_file(options.pages, workspace, options.method, options.encoder, report, options.encoding)
    write_output(options.out, to_csv(found[["url", "category", "score"]]))
    unclassified = (found["category"] == UNCLASSIFIED).sum()
    print(f"Wrote {counted(len(found), 'page')} to {options.out}; {unclassified:,} unclassified.")
    if found["bad"].any():
        print(
            f"Could not read {counted(found['bad'].sum(), 'line')} as a page, first in row {found['bad'].argmax() + 1}."
        )
    if credit := workspace.ontology.about.credit:
        print(credit)
