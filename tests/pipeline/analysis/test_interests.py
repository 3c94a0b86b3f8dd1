import json
from dataclasses import replace

import pandas as pd
import pytest

from clickscape.cli import main
from clickscape.pipeline import classify, profile
from clickscape.pipeline.analysis import Need
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.interests.histories.read import read_history
from clickscape.pipeline.interests.profiles.browsing import Correction
from clickscape.pipeline.interests.profiles.stages import site_pages, taxonomy
from clickscape.pipeline.settings import Lens
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.logs import visits
from tests.pipeline.runs import opener, run_of

SOCCER, STARS = "soccer-league-goals", "telescope-galaxy-astronomy"
HISTORY = pd.DataFrame(
    {
        "time": pd.to_datetime(["2025-03-01", "2025-03-20", "2025-03-21"], utc=True),
        "url": ["https://a.example/zqxj", "https://b.example/", "https://c.example/"],
        "title": ["Soccer league goals", "Telescope, galaxy and astronomy", "Diabetes symptoms and treatment"],
    }
)


@pytest.fixture
def reopen(tmp_path):
    events = visits(*[f"{SOCCER} {STARS} {SOCCER} {SOCCER}"] * 20, *[f"{STARS} {SOCCER} {STARS} {STARS}"] * 12, gap=5)
    return opener(tmp_path, events)


@pytest.fixture
def history(tmp_path):
    HISTORY.to_csv(tmp_path / "history.csv", index=False)
    return tmp_path / "history.csv"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def topics(analysis, key, column="share"):
    tree = analysis.with_interests().interests(key, Lens("count")).profile.tree
    return tree[tree["parent"] == "Top"].set_index("category")[column].to_dict()


def test_a_cluster_and_a_visitor_have_their_lift_over_everyone_else(reopen):
    analysis = reopen(k=2)
    assert topics(analysis, "0", "lift") == pytest.approx({"Top/Sports": 3, "Top/Science": 1 / 3})
    assert topics(analysis, "visitor:v0031", "elsewhere")["Top/Science"] == pytest.approx((20 + 11 * 3) / (31 * 4))


def test_one_busy_visitor_does_not_set_a_group_apart(tmp_path):
    busy, keen = f"one {' '.join([STARS, SOCCER] * 30)}", f"many {STARS} {SOCCER} {STARS}"
    events = visits(busy, *[f"one {SOCCER}"] * 5, *[keen] * 15, *[f"{SOCCER} start {SOCCER}"] * 100, gap=5)
    analysis = opener(tmp_path, events)(k=1, keep_automated=True, min_events=1).with_interests()
    one, many = (analysis.interests(f"did:url:/{name}").profile for name in ("one", "many"))
    assert one.tree.set_index("category")["lift"]["Top/Science"] > 3
    assert one.standouts.empty
    assert many.standouts["category"].str.startswith("Top/Science").tolist() == [True]


def test_robots_are_not_among_everyone(tmp_path):
    people, crawler = [f"{SOCCER} {STARS}"] * 30, f"{STARS} {SOCCER} {STARS}"
    events = visits(*people, crawler, gap=5)
    events["user_agent"] = ["Mozilla/5.0 (X11; Linux x86_64; rv:120.0) Firefox/120.0"] * 60 + ["Googlebot/2.1"] * 3
    everyone = opener(tmp_path, events)().with_interests().interests()
    assert (everyone.profile.visits, everyone.filters) == (60, ["Left out: 1 automated visitor."])


def test_a_correction_and_a_pruning_outlive_a_restart_and_can_be_undone(reopen, workspace):
    analysis = reopen()
    before, store = topics(analysis, "everyone"), workspace.profiles
    store.correct(analysis.dataset_id, Correction(f"/{STARS}", "", "Top/Games"))
    store.prune(analysis.dataset_id, "Top/Sports")
    assert topics(reopen(), "everyone") == {"Top/Games": 1}
    store.undo_correction(f"/{STARS}")
    store.restore(analysis.dataset_id, "Top/Sports")
    assert topics(reopen(), "everyone") == before


def test_another_ontology_retires_the_stored_categories(workspace, monkeypatch):
    ontology, key = workspace.ontology, run_of(visits("a")).given(taxonomy, workspace.taxonomy()).key(site_pages)
    monkeypatch.setattr(type(ontology), "about", replace(ontology.about, id="other"))
    assert run_of(visits("a")).given(taxonomy, workspace.taxonomy()).key(site_pages) != key


def test_a_correction_teaches_the_classifier_about_other_pages(tmp_path):
    page = pd.DataFrame({"url": ["https://b.example/2"], "title": ["Zorblat quuxian openings"]})
    assert classify(page, workspace=tmp_path)["category"].item() != "Top/Games"
    Workspace(tmp_path).profiles.correct("", Correction("https://a.example/1", "Zorblat quuxian rules", "Top/Games"))
    assert classify(page, workspace=tmp_path)["category"].item() == "Top/Games"


def test_deleting_a_history_erases_all_that_was_kept_of_it(reopen, workspace):
    store = workspace.profiles
    kept = store.add_history("History", HISTORY)
    store.correct(kept.id, Correction(HISTORY["url"][0], "", "Top/Games"))
    analysis = reopen(workspace=workspace).with_interests(key := f"history:{kept.id}")
    analysis.work.do([Need.INTERESTS])
    assert analysis.interests(key).profile.visits == 2
    store.delete_history(kept.id, workspace.cache)
    assert not analysis.work.is_done([Need.INTERESTS])
    assert b"zqxj" not in store.file.read_bytes()
    with pytest.raises(InputError, match="not in this workspace"):
        store.visits(kept.id)


def test_a_log_without_urls_has_an_empty_profile(tmp_path):
    analysis = opener(tmp_path, visits("a b", "b c", gap=5).rename(columns={"url": "event"}))()
    assert topics(analysis, "everyone") == {}


def test_histories_of_one_name_are_both_kept(tmp_path, history):
    store = Workspace(tmp_path / "workspace").profiles
    names = [store.add_history("mine.csv", read_history(history).visits).name for _ in range(2)]
    assert names == ["mine.csv", "mine.csv (2)"]


def test_the_command_writes_the_tree_with_its_credit_and_hides_health_unless_asked(history, tmp_path):
    def written(*options):
        assert main(["profile", str(history), "--out", str(tmp_path / "out.json"), *options]) == 0
        document = json.loads((tmp_path / "out.json").read_text(encoding="utf-8"))
        assert document["ontology"]["credit"] == Workspace().ontology.about.credit
        return document["visits"], sorted(topic["name"] for topic in document["tree"]["children"])

    assert written() == (2, ["Science", "Sports"])
    assert written("--period", "short", "--sensitive") == (2, ["Health", "Science"])
    assert written("--until", "2025-03-01") == (1, ["Sports"])
    assert profile(history, weighting="count").tree["weight"][0] == 2


def test_the_command_refuses_mistakes(history, tmp_path):
    assert main(["profile", str(history), "--out", str(history)]) == 2
    assert main(["profile", str(history), "--out", str(tmp_path)]) == 2
