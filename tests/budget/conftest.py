from types import SimpleNamespace

import pandas as pd
import pytest

_MEASURED = "datacollect.acquisition.budget.acquiring.acquire.measured"


@pytest.fixture
def unmeasured(monkeypatch):
    """Gives the bought rows alone, since measuring them takes most of the time."""
    monkeypatch.setattr(_MEASURED, lambda market, *_: pd.concat(market.bought))


@pytest.fixture
def bill(monkeypatch):
    """Likewise gives only the `data`, its `cost` and the `notes`."""

    def billed(market, _, notes):
        data = pd.concat(market.bought or [pd.DataFrame()], ignore_index=market.renumbers)
        return SimpleNamespace(data=data, cost=market.spent, notes=notes)

    monkeypatch.setattr(_MEASURED, billed)
