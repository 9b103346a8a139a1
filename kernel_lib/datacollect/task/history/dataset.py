"""The task's data as a folder that is ready to upload."""

import json
from collections.abc import Iterable
from hashlib import file_digest
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from datacollect.core.canon import spell
from datacollect.core.errors import InputError, listing
from datacollect.core.frames import is_blank
from datacollect.core.images import open_image
from datacollect.core.progress import chunks
from datacollect.core.reading.records import unique_names
from datacollect.core.writing import replacing, write_whole
from datacollect.task.history import platforms
from datacollect.task.history.card import card
from datacollect.task.history.facts import About, Column, Facts, Split
from datacollect.task.history.guard import evaluated
from datacollect.task.history.listing import entries_of
from datacollect.task.history.past import data_of, timeline_of
from datacollect.task.state import State
from datacollect.task.summary import labels_of

SOURCE = "dc_source"
_SPLITS = {
    "train": "Labeled rows that the model learned from.",
    "test": "Held-out rows drawn at random, labeled by people or in the source table.",
    "rest": "Rows with no label, or that were neither trained nor scored on.",
}
_IMAGE = pa.struct({"bytes": pa.binary(), "path": pa.string()})  # as Hugging Face stores one
_ROWS_AT_ONCE, _IMAGES_AT_ONCE, _ANY_SIZE = 100_000, 100, 10**6


def free_folder(folder: str | PathLike[str], overwrite: bool) -> Path:
    path = Path(folder).expanduser()
    if path.exists() and not (path.is_dir() and (overwrite or not any(path.iterdir()))):
        raise InputError(f"{str(path)!r} exists. Name a new folder, or pass overwrite=True.")
    return path


def export_dataset(
    state: State, folder: str | PathLike[str], about: About, sensitive: bool, overwrite: bool
) -> Path:
    path, timeline = free_folder(folder, overwrite), timeline_of(state)
    with state.locked() as record:
        now = state.then(record.only(record.events.values()), state.rows)
    ledger, settings, labels = now.ledger, now.settings, labels_of(now)
    sources = labels["source"].where(labels["source"] != "model")
    withheld = [] if sensitive else list(settings.sensitive)
    frame = data_of(now).drop(columns=[*withheld, SOURCE], errors="ignore")
    frame[settings.target] = labels["label"].where(sources.notna()).array
    frame[SOURCE] = sources.array
    kinds = {**dict.fromkeys(settings.images, "image"), **now.study.recipe.inputs.columns}
    roles = {settings.target: "The label", SOURCE: "Where the label came from"}
    roles |= {settings.id: "Names the row", settings.group: "Keeps rows in one split"}
    columns, cells = [], []
    for name, (own, values) in zip(unique_names([*map(str, frame)]), frame.items(), strict=True):
        image = kinds.get(own) == "image"
        cells.append(values if image else _as_arrow(values))
        role = roles.get(own) or ("Sensitive" if own in settings.sensitive else "Not learned from")
        role = f"Feature: {kinds[own]}" if own in kinds else role
        blank = float(is_blank(values).mean())
        columns.append(Column(name, _IMAGE if image else cells[-1].type, image, role, blank))
    part = np.full(len(frame), "rest", dtype=object)
    part[ledger.rows.training[sources.notna().to_numpy()[ledger.rows.training]]] = "train"
    part[ledger.scored] = "test"
    splits = []
    for name, meaning in _SPLITS.items():
        file = path / f"{name}.parquet"
        if not len(rows := np.flatnonzero(part == name)):
            file.unlink(missing_ok=True)
            continue
        _write(file, columns, cells, rows)
        with file.open("rb") as written:
            digest = file_digest(written, "sha256").hexdigest()
        splits.append(Split(name, meaning, len(rows), file.stat().st_size, digest))
    one = settings.kind == "class"
    facts = Facts(
        *(about, settings.target, settings.kind, columns, splits, listing(withheld)),
        sources.value_counts().to_dict(),
        frame[settings.target].value_counts().to_dict() if one else {},
        entries_of(state, timeline, timeline.head.ancestry()),
        evaluated(state),
        str(state.rows.frame.attrs.get("credit", "")),
    )
    documents = {"README.md": card(facts)} | {
        name: json.dumps(write(facts), indent=2) + "\n" for name, write in platforms.FILES.items()
    }
    for name, text in documents.items():
        write_whole(path / name, text.encode(errors="replace"))
    return path


def _as_arrow(values: pd.Series) -> Any:
    """What has no one type, or a type that the platforms lack, becomes text."""
    try:
        array = pa.array(values, from_pandas=True)
        array = array.cast(array.type.value_type) if pa.types.is_dictionary(array.type) else array
        if platforms.type_of(array.type):
            return array
    except (pa.ArrowException, TypeError, OverflowError):
        pass
    return pa.array(map(_as_text, values.astype(object).where(values.notna(), None)), pa.string())


def _as_text(value: Any) -> str | None:
    if isinstance(value, list | tuple | dict | np.ndarray):
        return json.dumps(value, default=lambda v: v.tolist() if hasattr(v, "tolist") else spell(v))
    return value if value is None or isinstance(value, str) else spell(value)


def _write(file: Path, columns: list[Column], cells: list[Any], rows: np.ndarray) -> None:
    images = {column.name: {"_type": "Image"} for column in columns if column.image}
    metadata = {"huggingface": json.dumps({"info": {"features": images}})} if images else None
    schema = pa.schema([(column.name, column.type) for column in columns], metadata)
    size = _IMAGES_AT_ONCE if images else _ROWS_AT_ONCE
    with replacing(file) as draft, parquet.ParquetWriter(draft, schema) as writer:
        for run in chunks(len(rows), size, f"Writing {file.name}"):
            arrays = [
                _pixels(values.iloc[rows[run]]) if column.image else values.take(rows[run])
                for column, values in zip(columns, cells, strict=True)
            ]
            writer.write_table(pa.table(arrays, schema=schema))


def _pixels(images: Iterable[Any]) -> pa.Array:
    """As PNG, so that neither a file's path nor its camera's notes and position go along."""

    def cell(value: Any) -> dict[str, bytes] | None:
        try:
            open_image(value, _ANY_SIZE).save(file := BytesIO(), "PNG")
        except InputError:  # the task's notes name these rows
            return None
        return {"bytes": file.getvalue()}

    return pa.array([*map(cell, images)], _IMAGE)
