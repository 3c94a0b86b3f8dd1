"""A stage that reads what it does not declare gets stale results from the cache, or is not ready for a page."""

from dataclasses import fields

import pandas as pd
import pytest

from clickscape.pipeline.analysis import Need
from clickscape.pipeline.analysis.redaction.stages import public_patterns
from clickscape.pipeline.behaviour.labels.known import labels_of
from clickscape.pipeline.behaviour.stages import refinable, refined_coordinates
from clickscape.pipeline.engine.run import Run
from clickscape.pipeline.interests.profiles.stages import taxonomy
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.logs import two_kinds
from tests.pipeline.runs import batched_run_of

LAST = (
    *(each for need in Need if need != Need.MODELS for each in need.value),
    public_patterns,
    refinable,
    refined_coordinates,
)
NAMES = {field.name for field in fields(Settings)} | {"largest_k"}
OTHERWISE = {
    "model": "FB-1/4",
    "scheme": "D",
    "outlier_score": "distance",
    "label_method": "propagation",
    "ignored": ("Viewed /a",),
    "renamed": (("Viewed /b", "Bought"),),
}


def watched(settings, read):
    class Watched(Settings):
        def __getattribute__(self, name):
            if name in NAMES:
                read.add(name)
                return getattr(settings, name)
            return super().__getattribute__(name)

    return object.__new__(Watched)


@pytest.mark.parametrize(
    "choices", [pytest.param({}, marks=pytest.mark.thorough), OTHERWISE], ids=["defaults", "otherwise"]
)
def test_each_stage_declares_all_that_it_reads(choices, tmp_path):
    labels = labels_of(pd.Series({"v0000": "a", "v0001": "a", "v0040": "u", "v0041": "u"}))
    run = batched_run_of(two_kinds(), 2, labels=labels, **choices).given(taxonomy, Workspace(tmp_path).taxonomy())
    read, asked = set(), set()

    class Spy(Run):
        def __getitem__(self, wanted):
            asked.add(wanted)
            return run[wanted]

        def key(self, wanted):
            return run.key(wanted)

    spy = Spy(run.log_id, run.read, watched(run.settings, read), run.cache)
    for stage in dict.fromkeys(earlier for last in LAST for earlier in last.lineage):
        run[stage]
        read.clear()
        asked.clear()
        stage.function(spy)
        undeclared = read - set(stage.all_settings), asked - {*stage.lineage, *stage.all_inputs}
        assert undeclared == (set(), set()), stage.function.__name__
