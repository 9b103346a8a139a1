"""An aggregation's reports as the JSON that the view draws."""

from collections.abc import Hashable, Mapping
from typing import Any

import pandas as pd

from datacollect.core.errors import counted, shortened
from datacollect.core.frames import without_nan
from datacollect.labeling.crowd.result import Aggregation
from datacollect.notebook.labeler.rows import Painter, text_of
from datacollect.notebook.service import Message

MOST_LISTED = 300
_MOST_IN_A_MATRIX = 12
_LONGEST = 400
_FIGURES = ("answers", "skill", "low", "high", "kappa", "bias", "noise", "spammer", "pruned")


def records(table: pd.DataFrame, *texts: str) -> list[Message]:
    """The first rows. The columns `texts` are the user's own values."""
    rows = table.head(MOST_LISTED).to_dict("records")
    return [
        {k: text_of(v) if k in texts else without_nan(v) for k, v in row.items()} for row in rows
    ]


def overview(result: Aggregation) -> Message:
    workers, agreement = result.workers, result.agreement
    given = int(workers["answers"].sum())
    return {
        "headline": f"{counted(given, 'answer')} on {counted(len(result.labels), 'item')}",
        "classes": [text_of(name) for name in result.proba.columns],
        "workers": len(workers),
        "spammers": int(workers["spammer"].sum()),
        "pruned": int(workers["pruned"].sum()) if "pruned" in workers else 0,
        "disputed": len(result.disputed),
        "confidence": without_nan(result.confidence.mean()),
        "agreement": {
            n: without_nan(getattr(agreement, n)) for n in ("raw", "alpha", "kappa", "n")
        },
        "pairs": records(agreement.pairs.head(30), "first", "second"),
        "agreementNotes": agreement.notes,
        "notes": result.notes,
    }


def listed_workers(result: Aggregation) -> pd.DataFrame:
    """All of them, or of very many the busiest, still best first."""
    workers = result.workers
    workers = workers[workers["answers"].rank(method="first", ascending=False) <= MOST_LISTED]
    return workers[[name for name in _FIGURES if name in workers]].assign(name=workers.index)


def matrix(result: Aggregation, worker: Hashable) -> Message:
    """Of many classes, the commonest."""
    commonest = result.votes.sum().rank(method="first", ascending=False) <= _MOST_IN_A_MATRIX
    table = result.confusion(worker).iloc[commonest.to_numpy(), commonest.to_numpy()]
    rows = without_nan(table.to_numpy().tolist())
    return {"classes": [text_of(name) for name in table.index], "rows": rows}


def tally(counts: Mapping[Any, int]) -> list[tuple[str, int]]:
    return [(text_of(name), int(count)) for name, count in counts.items() if count]


def cells(data: pd.DataFrame | None, kinds: Mapping[Hashable, str], count: int) -> list[Any]:
    """What to show of each of `count` items."""
    if data is None:
        return [[]] * count
    painter = Painter(kinds, None)
    painted = (painter.paint(data, {"position": row, "suggestion": None}) for row in range(count))
    return [
        [cell | {"text": shortened(cell["text"], _LONGEST)} for cell in one["cells"]]
        for one in painted
    ]
