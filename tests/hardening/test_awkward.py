"""Every public call and every method, on awkward tables: the right answer, or an `InputError`.

Each call meets a share of the awkward kinds, drawn by its name. With DC_EXHAUSTIVE=1 it meets all.
"""

import os
import random

import datacollect as dc
import pandas as pd
import pytest
from datacollect.acquisition.generate.augmenting.text import paraphraser
from datacollect.core import registry
from datacollect.models import encoders
from hardening import awkward_frames as frames
from hardening.awkward_calls import CALLS, FAMILIES, NO_TABLE, RESULTS, call_of
from hardening.awkward_frames import DTYPES, INDEXES, NAMES, SAME, THIN
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.filterwarnings("ignore")]

EXHAUSTIVE = bool(os.environ.get("DC_EXHAUSTIVE"))
METHODS = [(f, name) for f in FAMILIES for name in registry.names(f) if name != "auto"]
# These are slow, so without DC_EXHAUSTIVE they only meet a thin table.
HEAVY = {"autoaugment", "paste", "render", "tanda", "paraphrase", "sears"}
HEAVY |= {"fine_tune", "gru_d", "jigsaw"}
# Rows or columns that must be named in a file or a pair may be refused. No dtype may.
REFUSABLE = {"duplicate index": "index"}
REFUSABLE |= dict.fromkeys(["fractions as names", "two-level names"], "df.columns.map(str)")
# The parts of an answer that are meant to differ.
DECLARED = ("audit", "Task.audit", "combine_lfs", "summarize_lfs")  # a category is a group or class
EXCUSED = [
    (DECLARED, {"unused category"}, ""),
    (("clean",), {"object"}, ".suggestions"),  # to convert such numbers
    (("profile",), {"categorical", "unused category"}, ".cells[15]"),  # the order breaks a tie
    (("People", "augment", "impute", "synthesize"), {"two-level names"}, ".columns["),  # new ones
    (("augment",), {*INDEXES, "polars"}, ".index["),  # new rows get new labels
    (("acquire", "reuse_rows"), {"polars"}, ".index["),  # a slice counts from 0 again
    (("hardt", "reductions"), {*INDEXES, "polars"}, "answer[0]"),  # a row's label seeds its lot
]


@pytest.fixture(autouse=True)
def _no_large_model(monkeypatch):
    def reworded(texts, count, *_):
        return [[text.replace("The ", "That ")] * count for text in texts]

    monkeypatch.setattr(paraphraser, "paraphrases", reworded)
    monkeypatch.setattr(encoders, "IMAGE", encoders.PIXELS)


def answer_of(call, plain, kinds, deep):
    frame = frames.reshaped(plain, kinds)
    try:
        return frame, frames.contents(call(frame, frames.names_in(plain, frame)), deep)
    finally:
        assert frame.equals(frames.reshaped(plain, kinds)), f"{kinds}: the input was changed"


def check_same(names, call, plain, old, kinds, deep=True):
    try:
        frame, new = answer_of(call, plain, kinds, deep)
    except dc.InputError as error:
        if any(REFUSABLE[kind] in str(error) for kind in kinds if kind in REFUSABLE):
            return
        raise
    excused = [part for who, when, part in EXCUSED if {*who} & {*names} and when & {*kinds}]
    found = frames.differences(old, new, frames.renaming(plain, frame))
    assert not [one for one in found if not any(part in one for part in excused)][:3], kinds


def check_thin(call, plain, old, kinds, deep=True):
    try:
        frame, new = answer_of(call, plain, kinds, deep)
    except dc.InputError:
        return
    assert not list(frames.unkept_indexes(old, new, plain, frame)), kinds


def table_of(columns, **options):
    return frames.plain_table(**options)[[f"the_{name}" for name in columns.split()]]


def mixture(chance):
    """Two dtypes, an index and a naming at once. Most of them are kinds that none may refuse."""
    if chance.random() < 0.15:
        return ["polars"]
    others = chance.choice(list(INDEXES)), chance.choice(list(NAMES)[:2])
    return [*chance.sample(list(DTYPES), 2), *others]


def test_every_public_name_is_called_or_takes_no_table():
    known = {name.partition(".")[0] for name in CALLS} | {*NO_TABLE.split(), *RESULTS.split()}
    assert set(dc.__all__) == known
    assert set(FAMILIES) == set(registry.FAMILIES)


@pytest.mark.parametrize("name", CALLS)
def test_a_call(name):
    (columns, call), chance = CALLS[name], random.Random(name)
    plain = table_of(columns)
    _, old = answer_of(call, plain, [], True)
    for kinds in [mixture(chance), *([kind] for kind in SAME if EXHAUSTIVE)]:
        check_same([name], call, plain, old, kinds)
    for kind in THIN if EXHAUSTIVE else ["empty", chance.choice(list(THIN)[1:])]:
        check_thin(call, plain, old, [kind])


@pytest.mark.parametrize("family, name", METHODS)
def test_a_method(family, name):
    (columns, call), chance = call_of(family, name), random.Random(family + name)
    plain, old = table_of(columns), None
    if EXHAUSTIVE or (name not in HEAVY and chance.random() < 0.4):
        try:
            _, old = answer_of(call, plain, [], False)
        except dc.InputError:  # it is a method for amounts
            plain = table_of(columns, numbers=True)
            _, old = answer_of(call, plain, [], False)
        for kinds in [[kind] for kind in SAME] if EXHAUSTIVE else [mixture(chance)]:
            check_same([family, name], call, plain, old, kinds, deep=False)
    for kind in THIN if EXHAUSTIVE else [chance.choice(list(THIN))]:
        check_thin(call, plain, old, [kind], deep=False)


QUICK = """aggregate apply_lfs audit clean combine_lfs coreset dive estimate_unseen explore
find_label_errors find_outliers impute infer_schema profile rank_blanks select self_label
stack_series suggest_lfs summarize_lfs true_score validate"""


@settings(
    max_examples=600 if EXHAUSTIVE else 40,
    phases=["generate"],
    suppress_health_check=list(HealthCheck),
)
@given(st.randoms(use_true_random=True))
def test_any_few_rows_with_any_blanks(chance):
    name = chance.choice(QUICK.split())
    columns, call = CALLS[name]
    plain = table_of(columns, seed=chance.randrange(9))[: chance.choice([2, 3, 5, 12, 40])]
    for column in plain.select_dtypes(exclude=["bool", "integer"]):
        share = chance.choice([0, 0, 0.3, 0.9])
        plain = plain.assign(
            **{column: plain[column].mask([chance.random() < share for _ in plain.index])}
        )
    kinds = mixture(chance)
    try:
        _, old = answer_of(call, plain, [], True)
    except dc.InputError:
        return check_thin(call, plain, None, kinds)
    if plain.notna().any().all():  # a blank column has nothing but its dtype to be judged by
        return check_same([name], call, plain, old, kinds)
    return check_thin(call, plain, old, kinds)


@pytest.mark.parametrize("kind", list(NAMES)[2:])
@pytest.mark.parametrize(
    "name", ["CleaningRecipe", "audit", "find_copies", "rank_encoders", "suggest_lfs"]
)
def test_a_rare_kind_of_name(name, kind):
    columns, call = CALLS[name]
    plain = table_of(columns)
    check_same([name], call, plain, answer_of(call, plain, [], True)[1], [kind])


@pytest.mark.parametrize("by", ["top", ("top", 1)])
def test_a_name_of_two_levels_that_is_cut_or_taken_for_two_is_explained(by):
    frame = frames.reshaped(table_of("size region y"), ["two-level names"])
    with pytest.raises(dc.InputError, match=r"Give every level.* a list: \[\('top', 0\)\]"):
        dc.allocate(frame, ("top", 2), by, 10)


def test_a_class_that_is_never_predicted_is_no_misspelling():
    truth, groups = ["a", "b"] * 4, ["x"] * 4 + ["y"] * 4
    said = pd.Categorical(truth, ["a", "b", "unused"])
    assert dc.audit(truth, said, groups).groups.equals(dc.audit(truth, truth, groups).groups)
