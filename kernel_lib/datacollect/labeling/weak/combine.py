"""`dc.combine_lfs`: one label per row from the votes of many rules.

`combine` and `rows_to_label` do the same on arrays, for callers that hold them already.
"""

from typing import Any

from datacollect.core.errors import listing, require_count
from datacollect.core.registry import Method, name_of
from datacollect.labeling.traits import require_kind
from datacollect.labeling.weak.arguments import read_kind
from datacollect.labeling.weak.combination import Combination, combination_of
from datacollect.labeling.weak.inference import FAMILY, Combined, combine
from datacollect.labeling.weak.learning import LEARN, Options
from datacollect.labeling.weak.picking import rows_to_label
from datacollect.labeling.weak.sheets import sheets_of
from datacollect.labeling.weak.votes import Hierarchy

__all__ = ["Combined", "combine", "combine_lfs", "rows_to_label"]


def combine_lfs(
    votes: Any,
    *,
    classes: Any = None,
    data: Any = None,
    gold: Any = None,
    abstain: Any = None,
    method: str | Method = "auto",
    hierarchy: Hierarchy | None = None,
    balance: Any = None,
    metric: str | None = None,
    kind: str | None = None,
    seed: int = 0,
) -> Combination:
    """Combine `votes`, a column per rule in which blanks and `abstain` are not votes.

    Votes are classes, coarse classes of a `hierarchy`, numbers, or lists of (start, end, class).
    Rows with `gold` keep it, and correct the rules. With `data`, the rows' features, every row
    gets a label; without it, a row with no vote stays blank. `balance` states each class's share,
    and `metric` ("accuracy" or "f1") what the labels of two classes should suit.

    >>> import pandas as pd
    >>> result = combine_lfs(pd.DataFrame({"promo": ["spam", None, "ham"]}))
    >>> result.labels.fillna("?").tolist()
    ['spam', '?', 'ham']
    """
    require_count("seed", seed, least=0)
    sheets, known, sample = sheets_of(votes, gold, data, abstain, seed)
    frame = known.votes
    kind = read_kind(frame, kind, classes is not None)
    # This comes before the features, since embedding texts can take minutes.
    require_kind(FAMILY, method, kind)
    options = Options(classes, abstain, method, hierarchy, balance, metric, seed, sample)
    label, figures = LEARN[kind](known, options)
    if failed := [name for name in frame.attrs.get("faults", ()) if name in frame.columns]:
        note = f"These rules failed on some rows, where they have no say: {listing(failed)}."
        figures["notes"] = (note, *figures["notes"])
    return combination_of(sheets, known, label, method=name_of(method), **figures)
