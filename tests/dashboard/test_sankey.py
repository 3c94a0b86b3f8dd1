import pandas as pd

from clickscape.dashboard.figures.journeys import GAP, MARGIN, least_height, sankey
from clickscape.pipeline.behaviour.explanations.journeys import LEFT, OTHER

FLOWS = pd.DataFrame(
    [(0, "Home", LEFT, 90), (0, "Home", OTHER, 7), (0, "Home", "Sale", 3), (1, "Sale", LEFT, 3), (1, OTHER, LEFT, 7)],
    columns=["step", "source", "target", "sessions"],
)


def test_named_stops_come_first_and_an_unseen_one_follows_the_last_column():
    (drawn,) = sankey(FLOWS, "#255cb6").data
    assert drawn.node.label == ("Home", "Sale", OTHER, LEFT, LEFT, "")
    *links, unseen = zip(drawn.link.source, drawn.link.target, drawn.link.value, strict=True)
    assert links == [(0, 3, 90), (0, 2, 7), (0, 1, 3), (1, 4, 3), (2, 4, 7)]
    assert unseen[:2] == (4, 5)


def test_the_gaps_of_the_fullest_column_take_under_two_thirds_of_the_height():
    assert (least_height(FLOWS) - 2 * MARGIN) * 2 / 3 > 2 * GAP
