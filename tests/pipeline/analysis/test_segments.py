import pandas as pd
import pytest

from clickscape.pipeline.analysis import Analysis, Choices
from clickscape.pipeline.behaviour.segments.definition import Came, Did, Has, InOrder, Within, parsed, written
from clickscape.pipeline.errors import InputError
from clickscape.pipeline.settings import Settings
from clickscape.pipeline.workspace.folder import Workspace
from tests.pipeline.logs import visits
from tests.pipeline.runs import analysed, batched_run_of, rows_of

PATHS = ("cart pay thanks", "cart cart cart", "pay cart", "home", "cart pay", "home thanks")
DEVICES = ("mobile", "mobile", "smart tv", "mobile", "", "desktop")


def shop(copies=1):
    """The visitor with the number n comes on 1 + n March, and the first again on the 9th."""
    events = visits(*PATHS * copies)
    number = events["visitor"].str[1:].astype(int) % len(PATHS)
    day = (number + 8 * ((number == 0) & (events["url"] == "/thanks"))) * pd.Timedelta(days=1)
    time = pd.Timestamp("2024-03-01") + day + events.groupby("visitor").cumcount() * pd.Timedelta(minutes=1)
    return events.assign(time=time, device=number.map(DEVICES.__getitem__))


@pytest.fixture(scope="module")
def analysis():
    return analysed(batched_run_of(shop(), 2, min_events=2, k=2)).with_goal("/thanks", ["/cart", "/pay"])


def numbers(group):
    return sorted(int(each[1:]) for each in group.ids)


@pytest.mark.parametrize(
    ("definition", "members", "words"),
    [
        ("did /cart", [0, 1, 2, 4], "who viewed /cart"),
        ("did not /cart or /thanks", [3], "who never viewed /cart or viewed /thanks"),
        ("did /cart at least 2 times", [1], "who viewed /cart at least twice"),
        ("did /cart at most 1 time", [0, 2, 3, 4, 5], "who viewed /cart at most once"),
        ("did /cart or /pay exactly 2 times", [0, 2, 4], "who viewed /cart or viewed /pay exactly twice"),
        ("did /cart then /pay", [0, 4], "who viewed /cart, then viewed /pay"),
        ("did /cart then never /pay", [1, 2], "who viewed /cart, and after that never viewed /pay"),
        ('device is smart tv or ""', [2, 4], "whose device is smart tv or unknown"),
        ("came from 2024-03-06", [0, 5], "who came on 6 Mar 2024 or later"),
        ("first came from 2024-03-05 to 2024-03-09", [4, 5], "who first came from 5 Mar 2024 to 9 Mar 2024"),
        ("not in has:device=mobile", [2, 4, 5], "who are not among “device: mobile”"),
        (
            "did /cart and device is not desktop and did not /pay",
            [1],
            "who viewed /cart and never viewed /pay, and whose device is not desktop",
        ),
    ],
)
def test_a_definition_finds_its_visitors_and_reads_as_a_sentence(analysis, definition, members, words):
    group = analysis.group(f"where:{definition}")
    assert (numbers(group), group.name) == (members, f"Visitors {words}")


@pytest.mark.parametrize("text", ["and", 'say "or" \\ then', "a\nb", "", "x at least 2 times", '"0"', "é/ü"])
def test_any_text_survives_being_written_and_read(text):
    conditions = (
        *(Did((text, "b"), "at most", 3), Did((text,)), InOrder(("a", text), "b")),
        *(Has(text, (text, "b"), True), Within(text), Came("", "2024-03-01", True)),
    )
    assert parsed(written(conditions)) == conditions


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        ("", "needs a condition"),
        ("did /cart and", "missing beside"),
        ("bought a hat", "“bought a hat” cannot be read"),
        ('did "/cart', "cannot be read"),
        ("did /cart or /pay then /thanks", "cannot be read"),
        ("did /cart then /cart", "cannot follow itself"),
        ("did /carts", "Did you mean /cart"),
        ("colour is red", "no attribute “colour”. It has: device"),
        ("came from 2024-02-30", "is no date"),
        ("came from 2024-03-02 to 2024-03-01", "is after the last"),
        ("did /home and did /cart", "No visitor is in this group"),
    ],
)
def test_a_mistake_in_a_definition_is_named(analysis, definition, said):
    with pytest.raises(InputError, match=said):
        analysis.group(f"where:{definition}")


def test_a_value_is_a_group_of_all_who_have_it_however_brief(analysis):
    mobile = analysis.group("has:device=mobile")
    assert (numbers(mobile), numbers(mobile.everyone_else()), mobile.share) == ([0, 1, 3], [2, 4, 5], 0.5)
    assert analysis.funnel.outcome(mobile)[:2] == (3, 1)


def test_a_path_has_those_who_went_on_or_those_who_stopped(analysis):
    key = analysis.segments.path_key
    assert numbers(analysis.group(key(["/cart", "/pay"], within="has:device=mobile"))) == [0]
    assert numbers(analysis.group(key(["/cart"], "/pay", within="where:did /pay"))) == [2]
    assert numbers(analysis.group(key(["/cart", "/pay"], never="/thanks"))) == [4]


def test_given_segments_have_a_column_and_a_funnel_even_if_empty(analysis):
    given = analysis.with_segments({"device": "device is mobile", "Nobody": "did /home and did /cart"})
    visitors = given.visitors.sort_values("visitor")
    assert (visitors["device (segment)"].tolist(), visitors["Nobody"].sum()) == ([1, 1, 0, 1, 0, 0], 0)
    assert rows_of(given.funnel_table.tail(6), "group", "visitors")[:4] == [
        *(("device", 2), ("device", 1), ("device", 1), ("Nobody", 0))
    ]


def test_a_saved_segment_applies_to_added_data_and_outlasts_a_renaming(tmp_path):
    shop().to_csv(tmp_path / "march.csv", index=False)
    shop(2)[len(shop()) :].to_csv(tmp_path / "more.csv", index=False)
    workspace = Workspace(tmp_path)
    dataset = workspace.add([tmp_path / "march.csv"], Choices()).id
    before = Analysis.of_dataset(workspace, dataset, Settings())
    segment, _ = before.segments.save("Browsers", 'did "Viewed /home" and did not /thanks')
    with pytest.raises(InputError, match="Another segment"):
        before.segments.save("browsers", "did /cart")
    with pytest.raises(InputError, match="by itself"):
        before.segments.save("Browsers", f"in segment:{segment}", segment)
    before.annotations.undo(before.segments.delete(segment).id)
    before.annotations.edit_event("Viewed /home", name="Landed")
    workspace.extend(dataset, [tmp_path / "more.csv"], Choices())
    [group] = Analysis.of_dataset(workspace, dataset, Settings()).named_segments
    assert (group.key, group.name, numbers(group)) == (f"segment:{segment}", "Browsers", [3, 9])
    assert group.note == "Visitors who did “Landed” and never viewed /thanks."
