"""What people do in this log, which decides how much it means that a visitor does otherwise."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

FEWEST = 10  # visitors that a norm is taken from; with fewer, its evidence is not used
BROAD_QUANTILE = 0.9


@dataclass(frozen=True)
class Usual:
    """Shares from 0 to 1, but for `targets`. The defaults are those under which the evidence counts for nothing."""

    quick: float = 1.0  # of a visitor's moves, on average
    even: float = 1.0
    idle: float = 1.0
    targets: float = np.inf  # different pages that only the broadest tenth of visitors exceed
    files: float = 0.0  # of browsers, those that fetch a style, script or image
    referrers: float = 0.0  # those that send a referrer
    agents: float = 0.0  # those that send a user agent
    http_1_0: float = 1.0  # those whose requests arrive as HTTP/1.0, as they do through some proxies

    @classmethod
    def of(cls, traits: pd.DataFrame) -> "Usual":
        """Learn from a random sample of visitors."""
        people = traits[~traits["declared"]]
        if "is_client" not in people:
            return cls(**_habits(people))
        # Robots may be most of a server's clients, so each norm is of those who are browsers by some other sign.
        clients = people[people["is_client"] & (people["views"] > 0) & (people["robots_txt"] == 0)]
        fetching = clients["styles"] + clients["scripts"] + clients["images"] > 0
        referred = clients["referred"] > 0
        browsers = _if_enough(clients, fetching | referred)
        browsing = _if_enough(clients[clients["targets"] > 1], fetching)
        # Spammers forge a referrer, but seldom ask for the site's icon.
        arriving = _if_enough(_if_enough(clients, referred), referred & (clients["favicons"] > 0))
        return cls(
            **_habits(browsers),
            files=_mean(fetching[arriving.index], cls.files),
            referrers=_mean(browsing["referred"] > 0, cls.referrers),
            agents=_mean(~browsers["no_agent"], cls.agents),
            http_1_0=_mean(_if_enough(clients, fetching)["http_1_0"] > 0, cls.http_1_0),
        )


def _habits(people: pd.DataFrame) -> dict[str, float]:
    moving = people[people["moves"] > 0]
    # The first move has no pause before it to be compared with.
    longer = moving[moving["moves"] > 1]
    return {
        "quick": _mean(moving["quick_moves"] / moving["moves"], Usual.quick),
        "even": _mean(longer["even_moves"] / (longer["moves"] - 1), Usual.even),
        "idle": _mean(moving["idle_moves"] / moving["moves"], Usual.idle) if "idle" in people else Usual.idle,
        "targets": float(people["targets"].quantile(BROAD_QUANTILE)) if len(people) >= FEWEST else Usual.targets,
    }


def _if_enough(clients: pd.DataFrame, chosen: pd.Series) -> pd.DataFrame:
    few = clients[chosen[clients.index]]
    return few if len(few) >= FEWEST else clients


def _mean(values: pd.Series, default: float) -> float:
    return float(values.mean()) if len(values) >= FEWEST else default
