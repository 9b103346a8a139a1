import json

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz import fuzz


def finish(people, run, judge):
    """Run, answer and rerun. Returns the table and how many questions it took."""
    asked = 0
    while (result := run()).pending:
        questions = people.questions
        assert len(questions) == result.pending
        people.answer(questions["text"].map(judge))
        asked += len(questions)
    return result.data, asked


def smaller(text):
    _, a, _, b = text.split()
    return "A" if int(a) < int(b) else "B"


def test_a_rerun_asks_only_what_is_new(here):
    def evens(numbers):
        people, frame = dc.People(), pd.DataFrame({"n": numbers})
        return finish(people, lambda: people.filter(frame, "Even?"), lambda n: int(n) % 2 == 0)

    data, asked = evens([1, 2, 2, 3, 4])
    assert (data.index.tolist(), asked) == ([1, 2, 4], 4)
    data, asked = evens([6, 4, 3, 1])
    assert (data["n"].tolist(), asked) == ([6, 4], 1)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(0, 50), max_size=12))
def test_any_list_is_sorted(tmp_path_factory, numbers):
    people, frame = dc.People(workspace=tmp_path_factory.mktemp("w")), pd.DataFrame({"n": numbers})
    data, _ = finish(people, lambda: people.sort(frame, "Which is smaller?"), smaller)
    assert data["n"].tolist() == sorted(numbers)


def test_sorting_asks_far_less_than_every_pair_and_little_for_a_new_row(here):
    people = dc.People()
    frames = [pd.DataFrame({"n": range(size)}) for size in (100, 101)]
    asked = [finish(people, lambda f=f: people.sort(f, "Smaller?"), smaller)[1] for f in frames]
    assert asked[0] < 1000 and 0 < asked[1] < 60


def test_a_join_asks_about_likely_pairs_only(here):
    names = [f"{word} {end}" for word in ("Alder", "Birch", "Cedar") for end in ("Cafe", "Gym")]
    left = pd.DataFrame({"name": names}, index=[*"abcdef"])
    right = pd.DataFrame({"name": [f"{name.upper()} Ltd" for name in names[1:]], "tel": range(5)})
    people = dc.People()
    data, asked = finish(
        people,
        lambda: people.join(left, right, "Same firm?", right_show="name", candidates=2),
        lambda text: text.lower().split("\n")[1] in text.lower().split("\n")[4],
    )
    assert asked == 12 and data["tel"].to_dict() == dict(zip("bcdef", range(5), strict=True))


def test_a_join_asks_about_the_best_partners_of_short_and_long_texts(here):
    rng, people = np.random.default_rng(0), dc.People()
    left, right = (
        [" ".join(map(str, rng.integers(999, size=size))) for size in rng.integers(2, 60, rows)]
        for rows in (420, 12)
    )
    people.join(left, right, "Same?", candidates=2)
    assert people.questions["text"].tolist() == [
        f"A\n{ours}\n\nB\n{theirs}"
        for ours in left
        for theirs in sorted(right, key=lambda text: -fuzz.token_sort_ratio(ours, text))[:2]
    ]


def test_an_answer_needs_agreement_and_numbers_take_the_median(here):
    people = dc.People(agree=2)
    frame = pd.DataFrame({"dish": ["soup", "pie"], "price": [4.5, np.nan]})

    def run():
        return people.fill(frame, "hot", options=["yes", "no"], show="dish"), people.fill(
            frame, "price"
        )

    run()
    soup, pie, price = people.questions.index
    people.answer({soup: "yes", pie: "yes", price: 3}, worker="a")
    people.answer({soup: "yes", pie: "no", price: 4}, worker="b")
    hot, priced = run()
    assert (hot.pending, hot.data["hot"].fillna("?").tolist()) == (1, ["yes", "?"])
    assert (priced.pending, priced.data["price"].tolist()) == (0, [4.5, 3.5])


def test_questions_go_to_a_platform_once_and_come_back_after_a_restart(here):
    people, frame = dc.People(), pd.DataFrame({"dish": ["=soup", "pie"]})
    people.filter(frame, "Is it hot?")
    tasks, _ = people.write_batch("b", "label_studio")
    with pytest.raises(dc.InputError, match="all are in a batch"):
        people.write_batch("c")
    rows = [one["data"] | {"annotator": 1, "label": "yes"} for one in json.loads(tasks.read_text())]
    (path := here / "out.json").write_text(json.dumps([rows[0], rows[1] | {"label": "perhaps"}]))
    people = dc.People()
    with pytest.raises(dc.InputError, match="Line 2: Unknown answer 'perhaps'"):
        people.read_results(path)
    path.write_text(json.dumps(rows))
    assert [people.read_results(path), people.read_results(path)] == [2, 0]
    assert people.filter(frame, "Is it hot?").data.equals(frame)
    assert b"soup" not in b"".join(p.read_bytes() for p in here.glob(".datacollect/**/*.sqlite"))
