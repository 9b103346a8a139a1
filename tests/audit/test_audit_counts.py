"""Counts add up over chunks, and the intervals made from them hold."""

import datacollect as dc
import numpy as np
import pandas as pd
import pytest
from datacollect.improvement.fairness.auditing.basis import basis_of
from datacollect.improvement.fairness.auditing.cases import Cases
from datacollect.improvement.fairness.auditing.counts import count, merge, sweep
from datacollect.improvement.fairness.auditing.grouping import bands
from datacollect.improvement.fairness.auditing.inputs import read_inputs
from datacollect.improvement.fairness.auditing.intervals import (
    Proportions,
    gap_interval,
    pairs_among,
)
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom


def table(seed, n=80):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "y": rng.choice([0, 1, np.nan], n),
            "amount": rng.normal(size=n),
            "score": np.where(rng.random(n) < 0.1, np.nan, rng.random(n).round(1)),
            "a": rng.choice(["p", "q", None], n),
            "b": rng.integers(0, 3, n),
            "w": rng.lognormal(size=n),
        }
    )


def interval(hits, sizes):
    return gap_interval([Proportions(hits / sizes, sizes * 1.0)], pairs_among(sizes > 0))


@given(st.integers(0, 1000), st.integers(1, 79), st.sampled_from(["y", "amount"]), st.booleans())
def test_merged_chunks_give_the_audit_of_the_whole(seed, cut, target, both):
    rows, by = table(seed), ["a", "b"] if both else "a"
    whole = dc.audit(target, "score", by, data=rows, weights="w")
    basis = basis_of(rows[target], rows["score"])
    parts = [read_inputs(target, "score", by, "w", part, None) for part in (rows[:cut], rows[cut:])]
    counts = [count(Cases.of(part, basis)) for part in parts]
    merged = dc.Audit.of_counts(merge(whole.counts.index, counts))
    figures = ["value", "ratio", "low", "high"]
    pd.testing.assert_frame_equal(merged.gaps[figures], whole.gaps[figures], atol=1e-6)
    assert merged.groups["size"].sum() == len(rows)


def test_chunks_on_different_bases_are_refused():
    parts = [dc.audit([0, 1], [0.2, 0.7], ["a", "b"], threshold=t).counts for t in (0.5, 0.6)]
    with pytest.raises(dc.InputError, match="different bases"):
        merge(parts[0].index, parts)


@given(st.integers(0, 1000))
def test_the_sliders_stops_are_the_audits_at_those_thresholds(seed):
    audit = dc.audit("y", "score", "a", data=table(seed), weights="w")
    stops = np.array([0, 0.3, 0.7, 1])
    for stop, counts in zip(stops, sweep(audit.sample.cases, stops), strict=True):
        expected = audit.at(stop).counts.sums
        for name, sums in counts.sums.items():
            np.testing.assert_allclose(sums, expected[name], atol=1e-12)


@given(st.integers(0, 1000), st.sampled_from([None, "p"]))
def test_a_gap_lies_in_its_interval_whatever_the_weights_scale(seed, reference):
    rows = table(seed, 40)
    one, other = (
        dc.audit(
            rows["y"], rows["score"], rows["a"], weights=rows["w"] * scale, reference=reference
        )
        for scale in (1, 1000)
    )
    gaps = one.gaps.dropna(subset="value")
    assert gaps.eval("0 <= low <= value <= high <= 1").all()
    pd.testing.assert_frame_equal(one.gaps[["low", "high"]], other.gaps[["low", "high"]])


@given(st.lists(st.one_of(st.integers(0, 3), st.floats(-9, 9), st.none()), min_size=1, max_size=60))
def test_bands_keep_the_order_and_have_distinct_names(values):
    column = pd.Series(values, dtype=float)
    codes, labels = bands(column, 4)
    assert len(set(labels)) == len(labels) == codes.max() + 1
    assert (np.diff(codes[np.argsort(column.to_numpy())]) >= 0).all()


def test_two_groups_of_twenty_are_covered_at_every_pair_of_rates():
    hits, rates = np.arange(21), np.linspace(0.02, 0.98, 25)
    ends = np.array([[interval(np.array([a, b]), np.full(2, 20)) for b in hits] for a in hits])
    chances = binom.pmf(hits, 20, rates[:, None])
    gaps = abs(rates[:, None] - rates)[..., None, None]
    covered = (ends[..., 0] <= gaps) & (gaps <= ends[..., 1])
    coverage = np.einsum("ia,jb,ijab->ij", chances, chances, covered)
    assert coverage.min() >= 0.93
    assert coverage.mean() <= 0.975


@pytest.mark.parametrize(
    ("size", "rates", "widest"),
    [(20, [0.4] * 10, 0.57), (5000, [0.4] * 10, 0.039), (5000, np.linspace(0.3, 0.6, 10), 0.039)],
)
def test_ten_groups_are_covered_by_intervals_no_wider_than_needed(size, rates, widest):
    sizes = np.full(10, size)
    draws = np.random.default_rng(1).binomial(sizes, rates, (600, 10))
    low, high = np.array([interval(hits, sizes) for hits in draws]).T
    assert np.mean((low <= np.ptp(rates)) & (np.ptp(rates) <= high)) >= 0.93
    assert np.mean(high - low) < widest


def test_uneven_weights_widen_an_interval():
    given = None, [0, 1, 1, 0] * 100, ["a", "b"] * 200
    even, uneven = (dc.audit(*given, weights=w).gaps for w in ([5] * 400, [1] * 392 + [99] * 8))
    assert even["high"].item() == pytest.approx(dc.audit(*given).gaps["high"].item())
    assert uneven["high"].item() > 3 * even["high"].item()
