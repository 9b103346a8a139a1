"""The values in a batch of records. Most columns are mostly blank, so only values are held."""

from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from datacollect.acquisition.extract.logs.layout import Layout
from datacollect.acquisition.extract.logs.records import Batch
from datacollect.acquisition.extract.logs.shapes import expanded


class Cells(NamedTuple):
    """A column's values, their rows, and where they are in bytes of the batch's text."""

    values: pa.Array
    rows: np.ndarray
    spans: np.ndarray


class Records(NamedTuple):
    lines: np.ndarray
    templates: pa.Array
    columns: dict[str, Cells]


def extracted(batch: Batch, layout: Layout) -> Records:
    plans = [layout.plan(shape) for shape in batch.shapes]
    filled = np.array([plan.template is not None or bool(plan.spans) for plan in plans])
    lines, codes = batch.lines[filled[batch.codes]], batch.codes[filled[batch.codes]]
    wanted = np.fromiter(chain.from_iterable(plan.spans for plan in plans), np.int64).reshape(-1, 3)
    sizes = np.array([len(plan.spans) // 3 for plan in plans])
    # Each record gets its shape's part of `wanted`, and all of these are then sorted by column.
    rows, places = expanded(sizes, codes)
    owners = wanted[:, 0].astype(np.min_scalar_type(len(layout.columns))).take(places)
    order = np.argsort(owners, kind="stable")
    rows, spans = rows.take(order), wanted[:, 1:].take(places.take(order), axis=0)
    bases = batch.piece.lines[lines].take(rows)
    for side in spans.T:
        side += bases
    spans = batch.piece.origin.take(spans).astype(np.int64)
    text, columns = pa.py_buffer(batch.piece.text), {}
    every_other = pa.array(np.arange(0, 2 * len(codes), 2))
    for column, (first, last) in enumerate(pairwise([0, *np.cumsum(np.bincount(owners)).tolist()])):
        if size := last - first:  # the text is viewed as values and gaps, and the values copied out
            buffers = [None, pa.py_buffer(spans[first:last]), text]
            view = pa.Array.from_buffers(pa.large_string(), 2 * size - 1, buffers)
            values = view.take(every_other[:size])
            columns[layout.columns[column]] = Cells(values, rows[first:last], spans[first:last])
    templates = pa.array([plan.template for plan in plans], pa.string()).dictionary_encode()
    return Records(lines + batch.before + 1, templates.take(codes), columns)


def spread(values: pa.Array, rows: np.ndarray, size: int) -> pa.Array:
    """A column with these values in these rows, and blanks in the others."""
    if len(rows) == size:
        return values
    held = np.zeros(size, bool)
    held[rows] = True if not values.null_count else values.is_valid().to_numpy(False)
    valid, (_, first, *text) = pa.py_buffer(np.packbits(held, bitorder="little")), values.buffers()
    stored = np.frombuffer(first, np.int64, len(rows) + len(text))  # all types take eight bytes
    if text:
        full = stored.repeat(np.append(rows, size) - np.append(-1, rows))
    else:
        full = np.zeros(size, np.int64)
        full[rows] = stored
    return pa.Array.from_buffers(values.type, size, [valid, pa.py_buffer(full), *text])
