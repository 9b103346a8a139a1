"""`dc.rank_encoders`: which pretrained encoder suits these labels, judged from a sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from datacollect.core.errors import InputError, require_count
from datacollect.core.frames import as_frame, as_list
from datacollect.core.progress import chunks
from datacollect.core.results import Result
from datacollect.improvement.noise.reading import take_column
from datacollect.improvement.robust.transfer.screening import SAMPLE, evidence_of, targets_of
from datacollect.labeling.inputs import read_target
from datacollect.models.encoders.catalog import CATALOG, how_to_get
from datacollect.models.features import usable_kinds

_FEWEST = 10


@dataclass(frozen=True, eq=False, repr=False)
class EncoderRanking(Result):
    """`encoders` has a row for each, best first. `evidence` is 0 for one that tells nothing."""

    encoders: pd.DataFrame
    n: int

    @property
    def best(self) -> str:
        return str(self.encoders.index[0])

    def _headline(self) -> str:
        return f"{self.best} ranks first on {self.n:,} labeled rows"

    def _table(self) -> pd.DataFrame:
        return self.encoders


def rank_encoders(
    data: Any,
    labels: Any,
    encoders: Any = None,
    *,
    n: int | None = None,
    kind: str | None = None,
    seed: int = 0,
) -> EncoderRanking:
    """Rank encoders of texts or images by LogME on `n` labeled rows, with no training.

    `labels` names a column or gives a value per row, and `kind` is "class" or "number". By default
    the encoders on this machine are ranked. Any that `encoders` names, on the Hugging Face Hub or
    as folders, are fetched if need be.
    """
    data = as_frame(data, "data") if hasattr(data, "columns") else data
    column = take_column(labels, data, "labels")[0]
    aside = [column.name] if hasattr(data, "columns") else []
    target = read_target(column, kind, ("class", "number"))
    frame = as_frame(data if hasattr(data, "columns") else pd.Series(list(data)), "data")
    kinds = {name: of for name, of in usable_kinds(frame).items() if name not in aside}
    modality = next((one for one in SAMPLE if one in kinds.values()), None)
    if modality is None:
        raise InputError("The data has no column of texts or images for an encoder. Pass one.")
    require_count("n", n := SAMPLE[modality] if n is None else n, least=_FEWEST)
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(~np.isnan(target.y)))[:n]
    if len(rows) < _FEWEST or not np.ptp(target.y[rows]):
        raise InputError(f"Ranking needs {_FEWEST} labels that are not all alike. Label more rows.")
    listed = {entry.name: entry for entry in CATALOG if entry.kind == modality}
    named = [str(name) for name in as_list(encoders)]
    absent = {} if named else {name: how_to_get(name) for name in listed}
    names = named or [name for name in listed if not absent[name]]
    sample = frame.iloc[rows][[name for name, of in kinds.items() if of == modality]]
    targets = targets_of(target.y[rows], "number" if target.classes is None else "class")
    evidence = {
        name: evidence_of(sample, modality, name, targets)
        for name in (names[part.start] for part in chunks(len(names), 1, "Ranking encoders"))
    }
    table = pd.DataFrame({"evidence": evidence}).sort_values("evidence", ascending=False)
    table["megabytes"] = [
        listed[name].megabytes if name in listed else np.nan for name in table.index
    ]
    notes = (
        f"{name} ({listed[name].megabytes} MB) is not on hand. Name it in encoders=, or run: {how}"
        for name, how in absent.items()
        if how
    )
    return EncoderRanking(table.rename_axis("encoder"), len(rows), notes=(*target.notes, *notes))
