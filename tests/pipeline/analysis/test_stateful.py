"""Whatever a user does, in whatever order, the workspace holds exactly what a few dicts say."""

import random
from dataclasses import dataclass, field

import pandas as pd

from clickscape.pipeline.analysis import Analysis, Choices
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.logs import random_paths, visits

KINDS = {"a": "abcdef", "m": "mnopqr", "u": "uvwxyz"}  # the pages of each, by the letter that its ids start with
MARKS = {"verdict": ["fine", "suspicious", ""], "label": ["bot", "buyer", ""], "excluded": ["yes", ""]}
WEEK = 7 * 24 * 3600


def week(number):
    """New visitors of each kind. Pages get other titles every week, and so their events get other wordings."""
    parts = []
    for size, (kind, pages) in zip((40, 30, 20), KINDS.items(), strict=True):
        events = visits(*random_paths(size + number, pages), gap=5)
        parts.append(events.assign(visitor=f"{kind}{number}" + events["visitor"], time=events["time"] + number * WEEK))
    events = pd.concat(parts)
    return events.assign(title=events["url"].str[1:].str.upper() + f"{'ab'[number % 2]} page")


@dataclass
class Model:
    weeks: int = 1
    words: dict = field(default_factory=dict)  # by kind of visitor and "name" or "note"
    marks: dict = field(default_factory=dict)  # by kind of mark and visitor
    ignored: set = field(default_factory=set)  # pages


class User:
    def __init__(self, folder, seed):
        self.folder, self.random, self.settings = folder, random.Random(seed), {"k": 3}
        self.restart()
        self.begin()

    def begin(self):
        self.model, self.dataset = Model(), self.workspace.add([self.file(0)], Choices()).id

    def file(self, number):
        week(number).to_csv(file := self.folder / f"week-{number}.csv", index=False)
        return file

    def analysis(self, **settings):
        settings = Settings(projection="none", min_events=1, **settings)
        return Analysis.of_dataset(self.workspace, self.dataset, settings)

    def clusters(self):
        """Each kind's cluster, under the settings that find the three of them."""
        return {group.ids[0][0]: group for group in self.analysis(k=3).groups}

    def name(self):
        kind, what = self.random.choice(list(KINDS)), self.random.choice(["name", "note"])
        self.model.words[kind, what] = text = f"{what} {self.random.random():.5f}"
        self.analysis(k=3).annotations.name_cluster(self.clusters()[kind].key, **{what: text})

    def mark(self, kind=None):
        kind = kind or self.random.choice(["verdict", "excluded"])
        visitors, value = self.random.sample(sorted(set(week(0)["visitor"]))[::9], 3), self.random.choice(MARKS[kind])
        self.model.marks |= {(kind, visitor): value for visitor in visitors}
        return self.analysis().annotations.mark(kind, visitors, value)

    def label(self):
        return self.mark("label")

    def label_and_undo(self):
        before, change = dict(self.model.marks), self.label()
        if change.id:
            self.analysis().annotations.undo(change.id)
        self.model.marks = before

    def ignore(self):
        page = self.random.choice("amu")
        self.model.ignored ^= {page}
        events = self.analysis().inventory.event_table()
        [key] = events["key"][events["text"].str.contains(f"“{page.upper()}")]
        self.analysis().annotations.edit_event(key, ignored=page in self.model.ignored)

    def add(self):
        self.workspace.extend(self.dataset, [self.file(self.model.weeks)], Choices())
        self.model.weeks += 1

    def filter(self):
        self.settings["exclude"] = self.random.choice(["", "/b", "/[u-z]"])

    def change_k(self):
        self.settings["k"] = self.random.randint(1, 5)

    def restart(self):
        self.workspace = Workspace(self.folder / "workspace")

    def delete(self):
        self.workspace.delete(self.dataset)
        self.begin()

    def check(self):
        model, analysis = self.model, self.analysis(**self.settings)
        marks = {(kind, who): value for kind in MARKS for who, value in analysis.annotations.marks(kind).items()}
        assert marks == {key: value for key, value in model.marks.items() if value}
        events, table = pd.concat(map(week, range(model.weeks))), analysis.inventory.event_table()
        assert table["events"].sum() == len(events)
        assert table["events"][table["ignored"]].sum() == events["url"].str[1:].isin(model.ignored).sum()
        shown = [(each.name, each.note) for each in analysis.unplaced_names]
        shown += [(each.name * (each.name != each.found_name), each.note) for each in analysis.groups]
        assert sorted(text for pair in shown for text in pair if text) == sorted(model.words.values())
        for group in analysis.groups:  # a name is true of most of the cluster that it is on
            for (kind, _), text in model.words.items():
                if text in (group.name, group.note):
                    assert 2 * sum(visitor[0] == kind for visitor in group.ids) > group.size

    def check_names_are_on_their_kinds(self):
        for kind, group in self.clusters().items():
            assert {visitor[0] for visitor in group.ids} == {kind}
            assert group.name == self.model.words.get((kind, "name"), group.found_name)
            assert group.note == self.model.words.get((kind, "note"), "")


def test_nothing_is_lost_and_nothing_deleted_comes_back(tmp_path):
    user = User(tmp_path, seed=0)
    steps = 4 * [user.name] + 2 * [user.mark, user.label, user.ignore, user.add, user.change_k]
    steps += [user.filter, user.restart, user.label_and_undo]
    user.random.shuffle(steps)
    steps.insert(user.random.choice([3, len(steps) - 3]), user.delete)
    for step in steps:
        if step == user.delete:
            user.check_names_are_on_their_kinds()
        step()
        user.check()
    user.restart()
    user.check_names_are_on_their_kinds()
