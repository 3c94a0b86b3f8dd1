"""The id that each row goes by before any is joined."""

from functools import partial

import pandas as pd

from clickscape.pipeline.engine.texts import Columns
from clickscape.pipeline.ingest.columns import ids
from clickscape.pipeline.ingest.columns.plan import Plan


def named_actors(actors: Columns, plan: Plan) -> tuple[Columns, bool]:
    """The ids without placeholders, and whether some row has no visitor: its account, device or session stands in."""
    rules, given = plan.ids, [role for role in ("visitor", "session", *ids.LINK_ROLES) if role in plan.roles]
    actors = actors | {
        role: actors[role].map(ids.without_placeholders) for role in given if not (role == "visitor" and rules.nobody)
    }
    if "visitor" not in plan.roles:
        return actors | {"visitor": actors["session"]}, False
    visitor = actors["visitor"].map(partial(_without, rules.logged_out)) if rules.logged_out else actors["visitor"]
    if "account" in given:
        actors["account"] = actors["account"].map(partial(_without, ids.LOGGED_OUT))
    for role in rules.numbered_apart:
        actors[role] = actors[role].map(partial(ids.told_apart, "user" if role == "account" else role))
    if (known := ~visitor.equals("")).all():
        return actors | {"visitor": visitor}, False
    session = actors["session"]
    if rules.counters:
        session = session.where(~session.test(ids.is_number))
    for other in (actors["account"], actors["device"], session.map(partial(ids.told_apart, "session"))):
        visitor = visitor.where(known, other)
        known = ~visitor.equals("")
    return actors | {"visitor": visitor}, True


def _without(words: tuple[str, ...], texts: pd.Series) -> pd.Series:
    return texts.mask(texts.isin(words), "")
