"""`dc.Schema`: what a table should look like."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from datacollect.core.constraints import Constraint, parse_all
from datacollect.core.errors import InputError, counted, listing, unknown
from datacollect.core.frames import as_frame
from datacollect.core.results import summary_html
from datacollect.core.writing import write_whole
from datacollect.improvement.validate.schemas import files
from datacollect.improvement.validate.schemas.column import Column, truth

if TYPE_CHECKING:
    from datacollect.improvement.validate.schemas.tracking import Tracking

Rules = str | Constraint | Iterable[str | Constraint]


@dataclass(frozen=True, init=False, repr=False)
class Schema:
    """Checks on a table's columns, and rules across them. Its methods return a changed copy.

    >>> Schema({"age": {"min": 0, "blanks": 0}}, rules="start < end").edit("age", max=120)
    columns:
      age:
        type: number
        blanks: 0
        min: 0
        max: 120
    rules:
    - start < end
    """

    columns: Mapping[str, Column]
    rules: tuple[Constraint, ...]
    inferred_rules: tuple[Constraint, ...]
    extra_columns: bool

    def __init__(
        self,
        columns: Mapping[Any, Mapping[str, Any] | Column] | None = None,
        *,
        rules: Rules = (),
        inferred_rules: Rules = (),
        extra_columns: bool = True,
    ) -> None:
        if not isinstance(columns, Mapping | None):
            raise InputError(
                'columns is not a mapping. Write it like {"age": {"min": 0}}, or use infer_schema.'
            )
        read = {str(name): _column(str(name), each) for name, each in (columns or {}).items()}
        written = tuple(dict.fromkeys(parse_all(rules)))
        vars(self).update(
            columns=read,
            rules=written,
            inferred_rules=tuple(r for r in parse_all(inferred_rules) if r not in written),
            extra_columns=truth("extra_columns", extra_columns),
        )

    @property
    def all_rules(self) -> tuple[Constraint, ...]:
        return (*self.rules, *self.inferred_rules)

    @property
    def environments(self) -> list[str]:
        named = (name for column in self.columns.values() for name in column.only_in)
        return list(dict.fromkeys(["training", "serving", *named]))

    def edit(self, column: Hashable, /, **settings: Any) -> "Schema":
        """Change a column's settings, or add the column. None removes a setting."""
        name = str(column)
        return self.with_column(name, self.columns.get(name, Column()).edited(name, settings))

    def with_column(self, name: Hashable, column: Column) -> "Schema":
        return replace(self, columns={**self.columns, str(name): column})

    def without_column(self, column: Hashable) -> "Schema":
        """Forget a column, and the rules that name it."""
        name = str(column)
        if name not in self.columns:
            raise unknown("column", column, self.columns)
        naming = [rule for rule in self.all_rules if name in rule.names]
        kept = {other: each for other, each in self.columns.items() if other != name}
        return replace(self.without_rules(*naming), columns=kept)

    def with_rules(self, *rules: str | Constraint) -> "Schema":
        return replace(self, rules=(*self.rules, *parse_all(rules)))

    def without_rules(self, *rules: str | Constraint) -> "Schema":
        gone, present = parse_all(rules), self.all_rules
        for rule in gone:
            if rule not in present:
                raise unknown("rule", rule, present)
        return replace(
            self,
            rules=tuple(rule for rule in self.rules if rule not in gone),
            inferred_rules=tuple(rule for rule in self.inferred_rules if rule not in gone),
        )

    def with_extra_columns(self, allowed: bool = True) -> "Schema":
        return replace(self, extra_columns=allowed)

    def track(
        self,
        batches: Any,
        *,
        by: Hashable = None,
        every: str | None = None,
        environment: str | None = None,
    ) -> "Tracking":
        """Validate a series of batches: a dict or list of tables, or one table split `by` a column.

        `every` groups that column's dates by "hour", "day", "week", "month", "quarter" or "year".
        """
        from datacollect.improvement.validate.schemas.tracking import track

        return track(self, batches, by, every, environment)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the schema as YAML."""
        write_whole(path, files.to_yaml(self))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Schema":
        """Read a YAML file. It is only ever data: nothing in it is run."""
        with files.opened(Path(path).expanduser()) as arguments:
            return cls(**arguments)

    def __repr__(self) -> str:
        return files.checks_yaml(self).rstrip()

    def _repr_html_(self) -> str:
        rules = tuple(f"Rule: {rule}" for rule in self.all_rules)
        return summary_html(self._headline(), self._table(), rules)

    def _headline(self) -> str:
        return f"A schema of {counted(len(self.columns), 'column')}"

    def _table(self) -> pd.DataFrame:
        rows = [(column.type, ", ".join(describe(column))) for column in self.columns.values()]
        return pd.DataFrame(rows, list(self.columns), ["type", "checks"])


def describe(column: Column) -> list[str]:
    """A few words for each check."""
    low, high, values = column.min, column.max, column.values
    span = f"up to {high}" if low is None else f"from {low}" if high is None else f"{low} to {high}"
    blanks = f"up to {column.blanks * 100:.3g}% blank" if column.blanks else "never blank"
    phrases = [
        (column.optional, "optional"),
        (column.only_in, f"only in {' and '.join(column.only_in)}"),
        (low is not None or high is not None, span),
        (column.whole, "whole"),
        (values is not None, f"one of {listing(values or (), most=4)}"),
        (column.pattern is not None, f"like {column.pattern}"),
        (column.unique, "unique"),
        (column.blanks is not None, blanks),
        (column.drift is not None, "drift checked"),
    ]
    return [phrase for applies, phrase in phrases if applies]


def named_frame(data: Any, name: str = "df") -> tuple[pd.DataFrame, dict[str, Hashable]]:
    """The table, and its columns' labels by their names in a schema, which are text."""
    frame = as_frame(data, name)
    labels = {str(label): label for label in frame.columns}
    if len(labels) < frame.shape[1]:
        alike = [label for label in frame.columns if labels[str(label)] != label]
        raise InputError(f"{name} has several columns spelled {listing(alike)}. Rename the copies.")
    return frame, labels


def _column(name: str, settings: Any) -> Column:
    if isinstance(settings, Column):
        return settings
    if not isinstance(settings, Mapping):
        raise InputError(f"Column {name!r} has {settings!r}. Give it settings, as in {{min: 0}}.")
    return Column().edited(name, settings)
