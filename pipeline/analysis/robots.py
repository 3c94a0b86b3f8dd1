"""The visitors who are not people, and the fleets among them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from clickscape.pipeline.analysis import tables
from clickscape.pipeline.analysis.context import Context
from clickscape.pipeline.analysis.fleet_names import scripts
from clickscape.pipeline.analysis.groups import Group, find_group
from clickscape.pipeline.analysis.visitors import automation_table, client_table, leaves_out_robots, visitor_rows
from clickscape.pipeline.behaviour.explanations.stages import measures
from clickscape.pipeline.behaviour.fleets.paths import OPENING
from clickscape.pipeline.behaviour.health.stages import by_day
from clickscape.pipeline.behaviour.stages import automation, fleets, is_automated, lexicon

SHOWN_STEPS = OPENING  # of a script, at most
NOTABLE_SHARE = 0.05  # of all who do a thing: a fleet with less hardly moves its figures
SEQUEL_SHARE = 0.9  # of the people who do one thing have done another, for it to be that one's next step
NOTABLE_GAP = 0.02  # between a rate with the fleet and without
FEWEST_GOING_ON = 10  # people, for a rate to mean something


@dataclass(frozen=True, eq=False)
class Fleet:
    """Many ids that replay nearly the same visit, or probe the same paths."""

    _context: Context = field(repr=False)
    number: int  # from 0, the largest first

    @property
    def group(self) -> Group:
        return find_group(self._context, f"fleet:{self._context.run[fleets].table['key'].iloc[self.number]}")

    def scripts(self) -> pd.DataFrame:
        """script (its number), visitors (who follow it), event, page: a row for each step of its commonest visits.

        The page is given only for an error, whose text does not name it.
        """
        steps = scripts(self._context).query("fleet == @self.number").rename(columns={"text": "event"})
        page = self._context.run[lexicon].places["label"].reindex(steps["page"]).set_axis(steps.index)
        named = [event.endswith(str(label)) for event, label in zip(steps["event"], page, strict=True)]
        steps = steps.assign(page=page.where((steps["type"] == "error") & ~np.array(named, bool)).fillna(""))
        return self._context.shown(tables.FLEETS, steps[["script", "visitors", "event", "page"]])

    def by_day(self) -> pd.DataFrame:
        """day, visitors (who first came then), state (as in `Health.days`). Empty for a log without dates."""
        run = self._context.run
        days, found = run[by_day][0], run[fleets]
        first = pd.to_datetime(found.first_seen[found.of == self.number], unit="us").floor("D")
        day = pd.to_datetime(days["day"], unit="D")
        table = pd.DataFrame({"day": day, "visitors": first.value_counts().reindex(day, fill_value=0).to_numpy()})
        return self._context.shown(tables.DAYS, table.assign(state=days["state"]))

    def effects(self, count: int = 3) -> pd.DataFrame:
        """The events whose figures the fleet moves most.

        Columns: event, share (the fleet's, of all visitors who did it), and where people tend to go on from it to
        something that the fleet does not do: sequel, and the share who do that, `with_fleet` and `without`.
        """
        run = self._context.run
        did, members = run[measures][1].astype(np.float32), run[fleets].of == self.number
        own, everyone = (who.astype(np.float32) @ did for who in (members, np.ones(len(members))))
        share, steps = own / np.maximum(everyone, 1), scripts(self._context).query("fleet == @self.number")["action"]
        steps = pd.Series(share[steps.unique()], steps.unique()).iloc[::-1].nlargest(count)
        texts, rows = run[lexicon].actions["text"].to_numpy(), []
        for action, part in steps[steps >= NOTABLE_SHARE].items():
            doers = did @ (np.arange(did.shape[1]) == action) > 0
            both, others = (who.astype(np.float32) @ did for who in (doers, doers & ~members))
            follows = (others >= SEQUEL_SHARE * (everyone - own)) & (own <= NOTABLE_SHARE * members.sum())
            follows[action] = False
            sequel = np.argmax(others * follows)
            rates = both[sequel] / both[action], others[sequel] / max(others[action], 1)
            going_on = follows[sequel] and others[sequel] >= FEWEST_GOING_ON and rates[1] - rates[0] >= NOTABLE_GAP
            rows.append((texts[action], part, *((texts[sequel], *rates) if going_on else ("", np.nan, np.nan))))
        table = pd.DataFrame(rows, columns=["event", "share", "sequel", "with_fleet", "without"])
        return self._context.shown(tables.FLEETS, table)


@dataclass(frozen=True, eq=False)
class Robots:
    _context: Context = field(repr=False)

    @property
    def count(self) -> int:
        """How many visitors are surely automated, whether or not they are kept in the clusters."""
        return int(self._context.run[is_automated].sum())

    @property
    def are_left_out(self) -> bool:
        """Of the clusters and the rates."""
        return leaves_out_robots(self._context)

    @property
    def fleets(self) -> list[Fleet]:
        """The largest first."""
        return [Fleet(self._context, number) for number in range(len(self._context.run[fleets].table))]

    def ranking(self, most: int | None = None) -> pd.DataFrame:
        """The automated and the suspected, the surest and busiest first.

        Columns: visitor, events, automated, fleet, automated_reason and, for a server's log, address and agent.
        """
        context, run = self._context, self._context.run
        rows = np.flatnonzero(run[is_automated] | (run[automation].scores["reason"] != ""))
        table = automation_table(context, rows).assign(events=run.log.lengths[rows])
        table = table.assign(sure=table["automated"].round(2)).sort_values(["sure", "events"], ascending=False)
        table = context.shown(tables.VISITORS, table.drop(columns=["sure", "events"]).iloc[:most])
        rows = table.index.to_numpy()
        return visitor_rows(context, rows).join([table, client_table(context, rows).filter(["address", "agent"])])
