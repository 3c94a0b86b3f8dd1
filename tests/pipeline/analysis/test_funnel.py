from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clickscape.dashboard.components.funnel import funnel_panel
from clickscape.pipeline import InputError, analyze
from clickscape.pipeline.analysis import open_log
from tests.pipeline.logs import random_paths, visits
from tests.pipeline.runs import analysed, batched_run_of, opener, rows_of

OPTIONS = {"projection": "pca", "keep_automated": True}  # so many who do just the same would be a fleet
PATHS = [
    *["a deal cart pay thanks"] * 30,
    *["a cart pay help"] * 10,
    *["a cart b"] * 45,
    *["a cart"] * 15,
    "a pay thanks",
    *random_paths(300),
]


@pytest.fixture(scope="module")
def events():
    return visits(*PATHS, gap=5)


@pytest.fixture(scope="module")
def shop(events):
    return analysed(batched_run_of(events, 2, keep_automated=True, k=3)).with_goal(steps=["/cart", "/pay"])


def test_the_obvious_goal_is_proposed_and_its_steps_are_found():
    paths = [
        *["a cart pay thanks", "b cart pay thanks"] * 15,
        *["a cart pay"] * 10,
        *["a cart"] * 40,
        *random_paths(300),
    ]
    funnel = open_log(visits(*paths, gap=5), **OPTIONS).funnel
    assert funnel.is_proposed and funnel.names == ["Viewed /cart", "Viewed /pay", "Viewed /thanks"]
    assert open_log(visits(*random_paths(50)), **OPTIONS).funnel is None


def test_steps_count_in_order_and_the_goal_however_it_was_reached(shop):
    table = shop.funnel.steps()
    assert rows_of(table, "visitors", "worst") == [(100, True), (40, False), (30, False)]
    assert table["went_on"].tolist()[:2] == [0.4, 0.75]
    assert shop.funnel.outcome() == (len(PATHS), 31, {})
    assert shop.visitors["reached_goal"].sum() == shop.clusters["goal_visitors"].sum() == 31
    assert shop.funnel.table().query("group != 'Everyone'").groupby("step")["visitors"].sum().tolist() == [100, 40, 30]


def test_the_lost_are_followed_and_set_against_those_who_went_on(shop):
    assert rows_of(shop.funnel.went_instead(1), "name", "share") == [("Viewed /b", 0.75), ("", 0.25)]
    assert rows_of(shop.funnel.differences(1), "text", "here", "elsewhere") == [("Viewed /deal", 0.75, 0)]


def test_reaching_the_goal_is_no_drop_off(shop):
    buyers = shop.group("did:url:/thanks")
    assert shop.portrait(buyers).drop_offs().empty


def test_a_url_filter_does_not_touch_the_goal_and_the_dates_do(events):
    assert open_log(events, exclude="thanks|pay", goal="/thanks", **OPTIONS).funnel.outcome().reached == 31
    later = events.assign(time=events["time"] + 86_400 * (events["visitor"] >= "v0010"))
    day = str(pd.Timestamp(later["time"].max(), unit="s").date())
    assert open_log(later, since=day, **OPTIONS).funnel.outcome()[:2] == (len(PATHS) - 10, 21)


def test_before_the_funnel_nothing_from_its_first_step_on_is_clustered(events):
    analysis = analyze(events, steps=["/cart", "/pay"], before_funnel=True, min_events=1, k=2, **OPTIONS)
    assert not {"Viewed /cart", "Viewed /help", "Viewed /thanks"} & set(analysis.inventory.commonest_events(99))
    assert analysis.inventory.lengths[analysis.visitor("v0000").row] == 2
    assert analysis.clusters["goal_visitors"].sum() == 31


@pytest.mark.parametrize("goal", ["order_done", "Order Done", "custom:order_done", "Did “order done”"])
def test_a_goal_goes_by_any_of_its_names_and_has_its_amount(goal):
    events = visits("a x", "a x x", "a", gap=5).assign(event="page_view", amount=None)
    events.loc[events["url"] == "/x", ["event", "amount"]] = "order_done", "2.5"
    assert open_log(events, goal=goal, columns={"amount": "amount"}).funnel.outcome() == (3, 2, {"": 7.5})


@pytest.mark.parametrize(
    ("currencies", "amounts"),
    [(["usd", "JPY", "USD"], {"USD": 30, "JPY": 1500}), (["EUR", "", "€"], {"EUR": 1530})],
)
def test_amounts_in_different_currencies_are_not_added(currencies, amounts):
    events = visits("x", "x", "x").assign(total=[10, 1500, 20], currency=currencies)
    outcome = open_log(events, goal="/x").funnel.outcome()
    assert (outcome.amounts, outcome.amount) == (amounts, 1530 if len(amounts) == 1 else None)


def test_a_goal_that_the_log_lacks_is_refused_with_a_hint(events):
    with pytest.raises(InputError, match=r"no such event: /thnks\. Did you mean /thanks\?"):
        open_log(events, goal="/thnks")
    with pytest.raises(InputError, match="each step only once"):
        open_log(events, goal="/thanks", steps=["/cart", "url:/cart"])


def test_a_goal_and_its_steps_are_kept_with_the_dataset_and_undone(events, tmp_path):
    reopen = opener(tmp_path, events)
    reopen().annotations.choose_goal("/pay")
    change = reopen().annotations.edit_funnel(reopen(steps=["/cart"]).funnel.with_step("/a"))
    funnel = reopen().funnel
    assert funnel.keys == ("url:/a", "url:/cart", "url:/pay") and funnel.is_edited and not funnel.is_proposed
    reopen().annotations.undo(change.id)
    assert not reopen().funnel.is_edited
    reopen().annotations.choose_goal("none")
    assert reopen().funnel is None


@settings(max_examples=8)
@given(st.lists(st.text("abc", max_size=7), min_size=1, max_size=8), st.sampled_from([0, 5]))
def test_counts_are_those_of_subsequences(words, gap):
    words = [*words, "abc"]
    events = visits(*(" ".join(f"z{word}") for word in words), gap=gap)
    events = events if gap else events.drop(columns="time").assign(order=events.index)
    funnel = open_log(events, goal="/c", steps=["/a", "/b"], **OPTIONS).funnel
    expected = [pd.Series(words).str.contains(".*".join("abc"[:count])).sum() for count in (1, 2, 3)]
    assert funnel.steps()["visitors"].tolist() == expected


def test_without_times_too_reaching_the_goal_is_no_drop_off():
    events = visits(*["a cart thanks b c"] * 30, *random_paths(100)).drop(columns="time")
    events = events.assign(order=events.index, session_id=events.groupby("visitor").cumcount() // 3)
    analysis = open_log(events, **OPTIONS)
    assert analysis.portrait(analysis.group("did:url:/thanks")).drop_offs().empty


def test_a_proposed_page_is_the_goal_on_every_host():
    events = visits(*["a thanks"] * 20, *random_paths(100), gap=5)
    events["url"] = (
        "https://" + events["visitor"].str[-1].map(lambda last: "ab"[int(last) % 2]) + ".test" + events["url"]
    )
    assert open_log(events, **OPTIONS).funnel.outcome().reached == 20


def test_a_group_that_never_enters_the_funnel_gets_no_panel_of_zeros(shop):
    view = SimpleNamespace(analysis=shop, link=lambda path, **_: path)
    outside, inside = shop.group("where:did /f"), shop.group("where:did /cart")
    assert funnel_panel(view, outside) is None
    assert funnel_panel(view, inside) is not None and funnel_panel(view, outside, inside) is not None
