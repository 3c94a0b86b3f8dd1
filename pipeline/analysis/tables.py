"""Every table that leaves an analysis, with the kind of each column. A column that is not declared here is an error."""

from clickscape.pipeline.privacy.columns import Table

VISITORS = Table(
    ids="visitor",
    quoting="outlier_reason automated_reason fleet",
    user_text="cluster_name verdict label",
    terms="signal",
    numbers="events cluster automated outlier_score x y rank odd excluded likeness cosine start stop "
    "known confidence p_* rank_* reached_goal",
)
FLEETS = Table(quoting="name", log_text="event page sequel", numbers="script visitors share with_fleet without")
ATTRIBUTES = Table(log_text="*", personal=True)
TIMELINE = Table(
    log_text="url page deed detail",
    terms="type",
    numbers="first stop repeats session time pause seconds arrives rage hidden_pages",
    personal=True,
)
CLIENTS = Table(
    log_text="address agent",
    numbers="styles scripts images fonts favicons robots_txt files_* malformed http_1_0",
    personal=True,
)
DOTS = Table(ids="visitor", numbers="member x y group alike events")
SCORES = Table(terms="signal", numbers="score odd explained robot")

NAMES = Table(user_text="name note found_name cluster_name", terms="key", numbers="x y cluster colour visitors share")
CLUSTERS = Table(
    user_text="cluster_name description note",
    quoting="patterns",
    numbers="cluster visitors share median_* error_rate rage_click_rate silhouette stability goal_*",
)
CURVES = Table(numbers="k sse silhouette cluster")
CONTRASTS = Table(log_text="text stop value", terms="attribute", numbers="here elsewhere")
JOURNEYS = Table(log_text="source target stop", numbers="step sessions share")

FINDINGS = Table(quoting="title evidence")
FUNNEL = Table(log_text="name", numbers="step visitors went_on others worst share")
TRENDS = Table(terms="state", numbers="start among visitors* share* reached* goal_*")

EVENTS = Table(log_text="event subject section", terms="type", numbers="count x y cosine times share rate")
FAILURES = Table(log_text="address", numbers="times visitors share")
EQUATIONS = Table(log_text="start minus plus answer")

PAGES = Table(log_text="url title terms", terms="category", numbers="score corrected sensitive harmless")
PERSONAL_PAGES = Table(
    log_text="url title terms", terms="category", numbers="score corrected sensitive harmless", personal=True
)
PLACES = Table(log_text="template path name topic", numbers="folder")
PERSONAL_PLACES = Table(log_text="template path name topic", numbers="folder", personal=True)

SKIPS = Table(terms="reason", user_text="example file place", numbers="rows")
NOTICES = Table(terms="kind", user_text="text")
DAYS = Table(terms="state", numbers="day events visitors")
ABSENCES = Table(log_text="deed", terms="kind", numbers="first last visitors rate stragglers")
INVENTORY = Table(
    log_text="key text template path", user_text="name", terms="type", numbers="events ignored tracker urls cluster"
)
REVIEW = Table(log_text="key name address", terms="kind why", numbers="visitors")
MODELS = Table(
    terms="table model scheme method",
    numbers="rank average_precision accuracy deviation balanced_accuracy size explained_variance seconds stability "
    "neighbours share",
)
