"""`clickscape profile`."""

import argparse

from clickscape.cli.outputs import refuse_to_overwrite
from clickscape.cli.progress import progress_bar
from clickscape.pipeline.analysis.categories import profile
from clickscape.pipeline.analysis.interests import ROOT, name_of, to_json
from clickscape.pipeline.export import write_output
from clickscape.pipeline.wording import percent
from clickscape.pipeline.workspace.folder import Workspace


def run(options: argparse.Namespace) -> None:
    refuse_to_overwrite([options.history], [options.out])
    workspace = Workspace(options.workspace)
    choices = {name: getattr(options, name) for name in ("weighting", "period", "since", "until", "sensitive")}
    with progress_bar() as report:
        found = profile(options.history, workspace=workspace, progress=report, encoding=options.encoding, **choices)
    ontology = workspace.ontology.about
    write_output(options.out, to_json(found, ontology))
    print(found.summary)
    for topic in found.tree[found.tree["parent"] == ROOT].itertuples():
        print(f"{percent(topic.share):>5}  {name_of(topic.category)}")
    if not options.sensitive:
        print("Pages recognised as health, religion, sexuality or politics are left out unless you add --sensitive.")
    print(f"{ontology.credit}\nWrote {options.out}".lstrip())
