"""What `dc.synthesize` and `dc.augment` both check before they start."""

import pandas as pd

from datacollect.core.errors import InputError, counted, require_count
from datacollect.core.kinds import GENERATED, is_generated

_MOST_CELLS = 10**9


def real_rows(frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Without the rows that an earlier call generated, and without their marker."""
    if (marked := is_generated(frame)).any():
        notes.append(f"Left out {counted(marked.sum(), 'row')} generated earlier.")
    return frame[~marked].drop(columns=GENERATED, errors="ignore")


def require_room(n: int, like: pd.DataFrame) -> None:
    """Refuse `n` unless so many rows like these fit in memory."""
    require_count("n", n)
    if n * max(like.shape[1], 1) > _MOST_CELLS:
        raise InputError(f"{n:,} rows are over {_MOST_CELLS:,} cells. Generate them in parts.")
