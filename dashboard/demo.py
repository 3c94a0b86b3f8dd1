"""The simulated dataset that opens when no file is named."""

import tempfile
import threading
from pathlib import Path

from clickscape.pipeline.analysis import Choices
from clickscape.pipeline.workspace.datasets import Dataset
from clickscape.pipeline.workspace.folder import Workspace
from clickscape.sample_data.demo import simulate_demo

NAME = "Demo site (simulated)"
ADDING_PEOPLE = threading.Lock()  # two tabs may open the page at once


def demo_dataset(workspace: Workspace) -> Dataset:
    """It is written to a file and read like anyone's log. The truth about its visitors is thrown away."""
    for dataset in workspace.datasets.all():
        if dataset.simulated:
            return dataset
    with tempfile.TemporaryDirectory() as scratch:
        events = Path(scratch, "demo.parquet")
        simulate_demo().events.to_parquet(events)
        return workspace.add([events], Choices(), simulated_as=NAME)


def add_demo_people(workspace: Workspace) -> None:
    """Simulated browser histories, unless the workspace has them."""
    from clickscape.sample_data.people import simulate_people

    with ADDING_PEOPLE:
        if not any(kept.simulated for kept in workspace.profiles.histories()):
            for name, visits in simulate_people().items():
                workspace.profiles.add_history(name, visits, simulated=True)
