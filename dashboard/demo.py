"""The simulated dataset that opens when no file is named."""

import tempfile
from pathlib import Path

from clickscape.pipeline.workspace.datasets import Dataset
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data import write_simulation

NAME = "Demo site (simulated)"


def demo_dataset(workspace: Workspace) -> Dataset:
    """It is written to a file and read like anyone's log. The truth about its visitors is thrown away."""
    for dataset in workspace.datasets.all():
        if dataset.simulated:
            return dataset
    with tempfile.TemporaryDirectory() as scratch:
        events = Path(scratch, "demo.parquet")
        write_simulation(events)
        return workspace.add([events], {}, simulated_as=NAME)
