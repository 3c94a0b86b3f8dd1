import pandas as pd

from clickscape.dashboard.figures.journeys import sankey
from clickscape.pipeline.behaviour.explanations.journeys import LEFT, OTHER


def test_hairline_stops_are_pooled_and_no_session_is_lost():
    rows = [(0, "Home", LEFT, 994), (0, "Home", "Sale", 3), (0, "Blog", "New", 3), (1, "Sale", LEFT, 3)]
    (drawn,) = sankey(pd.DataFrame(rows, columns=["step", "source", "target", "sessions"]), "#255cb6").data
    names = drawn.node.label
    links = zip(drawn.link.source, drawn.link.target, drawn.link.value, strict=True)
    assert [(names[source], names[target], count) for source, target, count in links] == [
        ("Home", LEFT, 994),
        ("Home", OTHER, 3),
        (OTHER, OTHER, 3),
        (OTHER, LEFT, 3),
    ]
