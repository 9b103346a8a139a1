"""The quick linear learner and the neighbor search, against their references."""

import numpy as np
import pytest
from datacollect.models.linear import Ridge, fit_logistic, fit_ridge, penalty_for
from datacollect.models.neighbors import nearest, neighbor_graph, neighbors
from labeling.planted import blobs
from scipy.spatial.distance import cdist
from sklearn import linear_model

shapes = pytest.mark.parametrize(("rows", "width"), [(30, 80), (200, 5)], ids=["wide", "tall"])


@shapes
def test_fits_match_scikit_learn(rows, width):
    x, y = blobs(rows, width=width, spread=6)
    weights, penalty = 1.0 + np.arange(rows) % 4, penalty_for(x)
    logistic = linear_model.LogisticRegression(C=1 / penalty, tol=1e-8, max_iter=5000)
    expected = logistic.fit(x.astype(float), y, weights).predict_proba(x)
    np.testing.assert_allclose(fit_logistic(x, y, 3, weights).proba(x), expected, atol=0.02)
    expected = linear_model.Ridge(penalty).fit(x, y, weights).predict(x)
    np.testing.assert_allclose(fit_ridge(x, y, weights).scores(x)[:, 0], expected, atol=1e-3)


def test_a_warm_start_ends_at_the_same_fit():
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((300, 8), dtype=np.float32), rng.integers(3, size=300)
    x[:, 0] += y
    warm = fit_logistic(x, y, 4, start=fit_logistic(x[:30], y[:30], 4))
    assert np.allclose(warm.proba(x), fit_logistic(x, y, 4).proba(x), atol=0.01)


def test_soft_labels_are_learned_as_probabilities():
    x = np.repeat([[0], [1]], 200, axis=0).astype(np.float32)
    soft = np.repeat([[0.8, 0.2], [0.3, 0.7]], 200, axis=0)
    np.testing.assert_allclose(fit_logistic(x, soft, 2).proba(x), soft, atol=0.01)


@shapes
def test_the_posterior_matches_the_textbook_formula(rows, width):
    x, points = np.split(blobs(rows + 4, width=width)[0], [rows])
    weights = np.linspace(0.1, 1, rows)
    design, probes = (np.column_stack([part, np.ones(len(part))]) for part in (x, points))
    precision = design.T * weights @ design + np.diag([2.0] * width + [0])
    expected = probes @ np.linalg.solve(precision, probes.T)
    posterior, slack = Ridge(x, weights, 2.0), expected.max()
    covariance = posterior.covariance(points).scores(points)
    np.testing.assert_allclose(covariance, expected, atol=slack / 100)
    np.testing.assert_allclose(posterior.variance(points), np.diag(expected), atol=slack / 100)
    draws = posterior.deviations(4000, np.random.default_rng(0)).scores(points)
    np.testing.assert_allclose(np.cov(draws), expected, atol=slack / 10)


def test_exact_search_is_exact_far_from_the_origin():
    x = blobs(300)[0] + 10_000
    found, distances = nearest(x[:50], x[50:], 4)
    expected = cdist(x[:50], x[50:], "sqeuclidean")
    assert found.tolist() == expected.argsort(axis=1)[:, :4].tolist()
    np.testing.assert_allclose(distances, np.sort(expected, axis=1)[:, :4], atol=1e-3)


@pytest.mark.parametrize("points", [143, 144, 600, 1211])
def test_sifting_by_groups_loses_no_neighbor_even_among_ties(points):
    x = np.random.default_rng(points).integers(12, size=(points, 3)).astype(np.float32)
    found, distances = nearest(x, x, 3)
    truth = cdist(x, x, "sqeuclidean")
    assert np.allclose(distances, np.sort(truth)[:, :3], atol=1e-3)
    assert np.allclose(distances, np.take_along_axis(truth, found, axis=1), atol=1e-3)
    assert (np.diff(np.sort(found)) > 0).all()


def test_the_index_finds_nearly_all_neighbors():
    x = blobs(15_000, classes=20, width=16)[0]
    expected = cdist(x[:200], x).argsort(axis=1)[:, 1:6]
    found = neighbors(x, 5)[0][:200]
    assert (found[:, :, None] == expected[:, None]).any(axis=2).mean() > 0.95


def test_no_row_is_its_own_neighbor_even_among_thousands_of_copies():
    x = np.repeat(np.eye(2, dtype=np.float32), [8000, 2], axis=0)
    found, distances = neighbors(x, 3)
    assert (found != np.arange(len(x))[:, None]).all()
    assert distances[-1] == pytest.approx([0, 2, 2], abs=1e-4)
    graph = neighbor_graph(x, 3)
    assert (graph != graph.T).nnz == 0
    assert (graph.sum(axis=1) > 0).all()
