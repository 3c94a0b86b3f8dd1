"""`clickscape ontology`."""

import argparse

from clickscape.cli.arguments import CURLIE_URL
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.analysis.categories import About, import_ontology
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.workspace.folder import Workspace

# The options that only some actions take.
TAKEN_BY = {
    "path": ("import",),
    "url": ("download",),
    "encoding": ("import",),
    "depth": ("import", "download"),
    "include": ("import", "download"),
}


def run(options: argparse.Namespace) -> None:
    _check(options)
    workspace = Workspace(options.workspace)
    ontology = workspace.ontology
    if options.action == "starter":
        ontology.use_starter()
    elif options.action != "info":
        _import(workspace, options)
    _describe(ontology.about)
    if ontology.encoder:
        print(f"Pages are also read by the encoder {ontology.encoder}.")
    ontology.check()


def _check(options: argparse.Namespace) -> None:
    if options.action == "import" and options.path is None:
        raise InputError("Name the file or folder to import: clickscape ontology import PATH.")
    for name, actions in TAKEN_BY.items():
        if getattr(options, name) is not None and options.action not in actions:
            raise InputError(f"`ontology {options.action}` takes no {'PATH' if name == 'path' else f'--{name}'}.")


def _import(workspace: Workspace, options: argparse.Namespace) -> None:
    source = options.path if options.action == "import" else CURLIE_URL if options.url is None else options.url
    with progress_bar() as report:
        skipped, left_out = import_ontology(
            workspace, source, options.include or [], options.depth, report, options.encoding
        )
    for reason, rows in skipped.items():
        print(f"Skipped {rows:,}: {reason}.")
    for branch, rows in left_out.items():
        print(f"Left out {rows:,} in {branch}; --include {branch.lower()} keeps them.")


def _describe(about: About) -> None:
    print(f"In use:     {about.name}\nEntries:    {about.entries:,}\nCategories: {about.categories:,}")
    if about.credit:
        print(about.credit)
    if about.starter:
        print("For the full directory, run `clickscape ontology download`.")
