"""`clickscape classify`."""

import argparse
from functools import partial

import pandas as pd

from clickscape.cli.outputs import refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.export import to_csv, write_output
from clickscape.pipeline.interests.classifier.classify import UNCLASSIFIED
from clickscape.pipeline.interests.classifier.pages_file import read_lines
from clickscape.pipeline.interests.profiles.browsing import taught_by
from clickscape.pipeline.wording import counted
from clickscape.pipeline.workspace.folder import Workspace


def run(options: argparse.Namespace) -> None:
    refuse_to_overwrite([options.pages], [options.out])
    workspace = Workspace(options.workspace)
    found = _classified(workspace, options)
    write_output(options.out, to_csv(found[["url", "category", "score"]]))
    unclassified = (found["category"] == UNCLASSIFIED).sum()
    print(f"Wrote {counted(len(found), 'page')} to {options.out}; {unclassified:,} unclassified.")
    if found["bad"].any():
        print(
            f"Could not read {counted(found['bad'].sum(), 'line')} as a page, first in row {found['bad'].argmax() + 1}."
        )
    if credit := workspace.ontology.about.credit:
        print(credit)


def _classified(workspace: Workspace, options: argparse.Namespace) -> pd.DataFrame:
    with progress_bar() as report:
        report("Opening the ontology", 0)
        classifier = workspace.ontology.classifier(options.method, options.encoder)
        taught = taught_by(workspace.profiles.corrections())
        batches = read_lines(options.pages, partial(report, "Classifying"))
        found = [pages[["url", "bad"]].join(classifier.classify(pages, taught)) for pages in batches]
    if all(batch["bad"].all() for batch in found):
        raise InputError(
            f"{options.pages.name} has no pages. Give one JSON object a line, with url, title, text or html."
        )
    return pd.concat(found, ignore_index=True)
