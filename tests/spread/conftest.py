import dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from distributed.utils import get_mp_context

IMPORTS = [
    "distributed",
    "dask.dataframe",
    "datacollect.labeling.weak.combine",
    "datacollect.labeling.weak.rules.apply",
    "datacollect.improvement.fairness.auditing.audit",
    "datacollect.improvement.validate.overview.profile",
    "datacollect.improvement.validate.schemas.validate",
]


@pytest.fixture(scope="module")
def cluster():
    """Two worker processes. They, and any that replaces one, are forked with the imports done."""
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with dask.config.set({"distributed.worker.multiprocessing-method": "forkserver"}):
        get_mp_context().set_forkserver_preload(IMPORTS)
        with LocalCluster(**options) as workers, Client(workers, set_as_default=False) as client:
            yield client


@pytest.fixture(scope="session")
def orders():
    rng, rows = np.random.default_rng(0), 24_000
    price = rng.lognormal(3, 1, rows).round(2)
    region = rng.choice(["north", "south", "east"], rows, p=[0.6, 0.3, 0.1])
    late = (rng.random(rows) < 0.2 + 0.5 * (price > 30)).astype(int)
    words = rng.choice(["free", "gift", "meeting", "notes", "today", "urgent"], (rows, 4))
    return pd.DataFrame(
        {
            "order_id": np.arange(rows),
            "price": np.where(rng.random(rows) < 0.05, np.nan, price),
            "items": rng.poisson(2, rows),
            "region": region,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(300, size=rows), "D"),
            "note": [f"{' '.join(some)} number {at % 9000}" for at, some in enumerate(words)],
            "late": late,
            "score": (0.3 * late + 0.7 * rng.random(rows)).round(4),
        }
    )
