"""Writing a batch for a platform, and reading any platform's results."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from datacollect.core.canon import spell, spell_all
from datacollect.core.errors import InputError, listing, unknown
from datacollect.core.frames import is_blank
from datacollect.core.reading.read_table import JSON, naming, suffix_of
from datacollect.core.reading.records import json_records
from datacollect.core.reading.text import text_of
from datacollect.core.sheets import fold_name, read_sheet
from datacollect.core.writing import write_whole
from datacollect.labeling.crowd.platforms import ground_truth, label_studio, mturk
from datacollect.labeling.crowd.platforms.questions import KEY, Answer, Questions

PLATFORMS = {
    "mturk": mturk.write,
    "ground_truth": ground_truth.write,
    "label_studio": label_studio.write,
}
MOST_QUESTIONS = 100_000


def write_questions(
    folder: Path, platform: str, questions: Questions, beside: Mapping[str, bytes] | None = None
) -> list[Path]:
    """Write into a new or empty folder. `beside` holds further files, such as images."""
    if platform not in PLATFORMS:
        raise unknown("platform", platform, PLATFORMS)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{str(folder)!r} is not an empty folder. Name a new one for this batch.")
    texts = PLATFORMS[platform](questions)
    files = {name: text.encode(errors="replace") for name, text in texts.items()}
    for name, content in {**(beside or {}), **files}.items():
        write_whole(folder / name, content)
    return [folder / name for name in files]


def read_answers(path: str | PathLike[str], workers: Collection[Any] | None = None) -> pd.DataFrame:
    """The fields of each `Answer`, indexed by line. Lines with nothing to store are left out.

    In a JSON list the line is the task's place. `workers` lists who may have answered.
    """
    path = Path(path).expanduser()
    path = path / ground_truth.MANIFEST if path.is_dir() else path
    if path.suffix == ".manifest" or suffix_of(path.name) in JSON:
        with naming(path):
            answers = list(_from_records(path, json_records(text_of(path))))
    else:
        answers = _from_sheet(path)
    table = pd.DataFrame(answers, columns=list(Answer._fields), dtype=object).set_index("line")
    table["rejected"] = table["rejected"].astype(bool)
    table = table[table["rejected"] | ~is_blank(table["label"])].copy()
    table["key"], table["worker"] = spell_all(table["key"]), spell_all(table["worker"])
    # A column of workers' numbers that has a blank is saved again with decimals.
    table["worker"] = table["worker"].astype(str).str.replace(r"^(\d+)\.0+$", r"\1", regex=True)
    table["time"] = pd.to_datetime(table["time"], format="ISO8601", errors="coerce", utc=True)
    expected = table["rejected"] | table["worker"].isin(set(map(spell, workers or ())))
    if workers is not None and (other := ~expected).any():
        raise InputError(
            f"Line {table.index[other][0]}: the worker {table['worker'][other].iloc[0]!r} is "
            "unknown. Add them to workers=, or remove their lines. Nothing was imported."
        )
    return table


def _from_sheet(path: Path) -> list[Answer]:
    table = read_sheet(path, mturk.WORKER, label_studio.WORKER)
    names = set(map(fold_name, table.columns))
    with naming(path):
        if fold_name(mturk.WORKER) in names:
            return list(mturk.read(table))
        if lacking := [name for name in (KEY, "label") if fold_name(name) not in names]:
            raise InputError(f"The header line lacks {listing(lacking)}. Export the tasks again.")
        rows = zip(table.index, table.to_dict("records"), strict=True)
        return list(_each(label_studio.read_flat, rows))


def _from_records(path: Path, records: dict[int, dict[str, Any]]) -> Iterator[Answer]:
    first = next(iter(records.values()), {})
    if "annotations" in first:
        return _each(label_studio.read_task, records.items())
    if label_studio.WORKER in first:
        return _each(label_studio.read_flat, records.items())
    if any(name.endswith("-metadata") for record in records.values() for name in record):
        return _each(partial(ground_truth.read_line, path), records.items())
    raise InputError("It holds no answers. Pass the platform's results, and not the batch itself.")


def _each(read: Callable[[int, Any], Iterable[Answer]], lines: Iterable[Any]) -> Iterator[Answer]:
    for line, record in lines:
        try:
            for answer in read(line, record):
                hash(answer[:4])  # a list or an object is no key, worker or label
                yield answer
        except InputError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            cause = f"lacks {error}" if isinstance(error, KeyError) else "does not hold one answer"
            raise InputError(f"Line {line} {cause}. Export the results again.") from None
