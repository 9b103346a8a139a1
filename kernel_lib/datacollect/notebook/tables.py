"""A notebook's variables and their tables. Nothing here reads a row or imports a library."""

import sys
from collections.abc import Hashable, Mapping
from typing import Any

from datacollect.core.errors import InputError, unknown
from datacollect.core.words import one_line

_TYPES = {"pandas": "DataFrame", "polars": "DataFrame", "pyarrow": "Table"}


def is_table(value: object) -> bool:
    kinds = (getattr(sys.modules.get(module), name, None) for module, name in _TYPES.items())
    return any(kind and issubclass(type(value), kind) for kind in kinds)


def tables(namespace: Mapping[str, Any]) -> dict[str, Any]:
    """Tables by variable name, without IPython's `_`, `_3` and their like."""
    return {
        name: value
        for name, value in list(namespace.items())
        if not name.startswith("_") and is_table(value)
    }


def table_named(namespace: Mapping[str, Any], name: str) -> Any:
    if name not in namespace:
        raise unknown("table", name, tables(namespace), "Give the name of a variable.")
    value = namespace[name]
    if not is_table(value):
        raise InputError(f"{name} is a {type(value).__name__}, not a table. Name a DataFrame.")
    return value


def variable_named(namespace: Mapping[str, Any], name: str) -> Any:
    if name not in namespace:
        raise unknown("variable", name, (n for n in namespace if not n.startswith("_")))
    return namespace[name]


def variable_holding(namespace: Mapping[str, Any], value: object) -> str | None:
    """The first name of `value`, other than IPython's `_` and its like."""
    names = (name for name, held in list(namespace.items()) if held is value)
    return next((name for name in names if not name.startswith("_")), None)


def columns_of(table: Any) -> list[Hashable]:
    return list(table.column_names if hasattr(type(table), "column_names") else table.columns)


def column_named(table: Any, text: str) -> Hashable:
    """The column that was typed as `text`, whose name may be a number; else the text itself."""
    columns = columns_of(table)
    alike = (name for name in columns if text in (str(name), one_line(name)))
    return text if text in columns else next(alike, text)
