"""Fleets' names, from the steps of their scripts."""

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.behaviour.lexicon.places import rows_of
from clickscape.pipeline.behaviour.sequences.keys import known_actions
from clickscape.pipeline.behaviour.stages import fleets, lexicon, whole_lexicon
from clickscape.pipeline.privacy.quotes import quoted_from_log

VERBS = {"replay": "Replaying", "probe": "Probing"}
NAMED_STEPS, LONGEST = 3, 56  # a name has this many steps at most, and fewer if they have more characters


def scripts(context: Context) -> pd.DataFrame:
    """`Fleets.scripts` with text, subject and type. Its actions and pages are rows of the sample's lexicon."""
    run = context.run
    steps, words = run[fleets].scripts, run[lexicon]
    steps = steps.loc[steps["action"] >= 0, ["fleet", "script", "visitors", "action"]]
    action = known_actions(words.variants, run[whole_lexicon].actions["key"].take(steps["action"]))
    about = words.actions[["text", "subject", "type"]].reindex(action).set_axis(steps.index)
    template = run[whole_lexicon].places["template"].reindex(run[fleets].scripts["page"][steps.index])
    page = rows_of(words.places[~words.places["folder"]], template)
    return steps.assign(action=action, page=page).join(about)[action >= 0]


def quoting_names(context: Context) -> pd.Series:
    """Each fleet's name, such as `Replaying Home, Hats, Cart`, yet to pass the redactor."""
    return context.run.remembered(lexicon, f"fleet names {context.run.key(fleets)}", lambda: _names(context))


def fleet_names(context: Context) -> list[str]:
    return context.shown(tables.FLEETS, quoting_names(context).to_frame("name"))["name"].tolist()


def _names(context: Context) -> pd.Series:
    """After the last pages of the commonest script, since most visits begin alike."""
    steps, table = scripts(context), context.run[fleets].table
    steps = steps[steps["script"] == steps.groupby("fleet")["script"].transform("min")]
    page = context.run[lexicon].places["name"].reindex(steps["page"]).set_axis(steps.index)
    steps = steps.assign(word=quoted_from_log(page.fillna(steps["subject"])), placed=page.notna())
    steps = steps[steps["placed"] == steps.groupby("fleet")["placed"].transform("any")]
    last = steps.drop_duplicates(["fleet", "word"]).groupby("fleet").tail(NAMED_STEPS)
    room = last["word"].str.len().iloc[::-1].groupby(last["fleet"]).cumsum() <= LONGEST
    last = last[room.reindex(last.index) | ~last["fleet"].duplicated(keep="last")]
    words = last.groupby("fleet")["word"].agg(", ".join).reindex(np.arange(len(table))).astype("str").fillna("a visit")
    names = table["kind"].map(VERBS).astype("str") + " " + words
    repeat = names.groupby(names).cumcount()
    return names.mask(repeat > 0, names + " (" + (repeat + 1).astype("str") + ")")
