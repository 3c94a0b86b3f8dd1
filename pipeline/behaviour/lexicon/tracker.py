"""A tracker's own events, such as `session_start`, which it sends whatever the visitor does."""

import pandas as pd

from clickscape.pipeline.engine.arrays import on_distinct

# Without case and punctuation. They are those of GA4 and Firebase, Tag Manager, PostHog, Mixpanel, Amplitude, Segment,
# Snowplow, Plausible and Matomo, and any event that is called a heartbeat.
NAMES = (
    r"session(start|end)(ed)?|(start|end)session|first(visit|open)|(user)?engagement|engagedtime|(app|os)update"
    r"|firebasecampaign|gtm(js|dom|load|timer|init|initconsent)|page(leave|ping|hide|unload)|(before)?unload"
    r"|visibilitychange|webvitals|performanceevent|featureflagcalled|experimentstarted|(group)?identify|(create)?alias"
    r"|mergedangerously|setonce|(ae|mp)session(record)?|sessionreplay\w*|(media|video|player)?ping|keepalive"
    r"|\w*heartbeat\w*|screenend"
)
# These are also plain words, which count only with the `$` that a tracker puts before its own events.
ONLY_WITH_DOLLAR = "snapshot|heatmap|exposure|assignment|merge|set|group|optin"


def are_trackers_own(names: pd.Series) -> pd.Series:
    """Whether each name of a custom event is that of a tracker's own."""

    def test(distinct: pd.Series) -> pd.Series:
        folded = distinct.str.lower().str.replace(r"^\[amplitude\]|[^\w]|_", "", regex=True)
        return folded.str.fullmatch(NAMES) | (folded.str.fullmatch(ONLY_WITH_DOLLAR) & distinct.str.startswith("$"))

    return on_distinct(names, test).astype(bool)
