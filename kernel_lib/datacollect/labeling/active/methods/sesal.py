import numpy as np
import pandas as pd

from datacollect.core.errors import require_share
from datacollect.core.registry import register
from datacollect.labeling.active.pool import Pool
from datacollect.labeling.active.selection import Selection
from datacollect.labeling.traits import handles


@register(paper="Tomanek and Hahn, 2009")
@handles("class", needs="proba")
def sesal(pool: Pool, *, n: int, seed: int, threshold: float = 0.9) -> Selection:
    """The doubtful parts of the most doubtful sequences; the model labels their other parts.

    Rows are tokens, and `group=` names their sequences. The score is the chance that the model
    has something wrong in the row's sequence.
    """
    require_share("threshold", threshold)
    rows, rng = pool.unlabeled, np.random.default_rng(seed)
    groups = np.full(len(rows), -1) if pool.groups is None else pool.groups[rows]
    groups = np.where(groups < 0, groups.max() + 1 + np.arange(len(rows)), groups)
    confidence = pool.beliefs.max(axis=1)[rows]
    log_right = np.bincount(groups, np.log(confidence))
    sure = confidence >= threshold
    ties = rng.random(len(log_right))[groups]
    asked = np.lexsort((confidence, ties, log_right[groups], sure))[:n]
    settled = sure & np.isin(groups, groups[asked])
    settled[asked] = False
    guesses = pd.Series(pool.beliefs[rows[settled]].argmax(axis=1), index=rows[settled])
    notes = []
    if pool.groups is None:
        notes.append("Without group=, each row is its own sequence and none is self-labeled.")
    if sure[asked].any():
        notes.append(f"Only {(~sure).sum():,} rows are less than {threshold:.0%} sure.")
    scores = -np.expm1(log_right[groups[asked]])
    return Selection(rows[asked], scores, self_labeled=guesses, notes=tuple(notes))
