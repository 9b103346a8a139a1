"""Work out a parsed rule on whole columns. Only the syntax that `is_condition` lists is known."""

import ast
import operator
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from datacollect.core.canon import spell_all
from datacollect.core.frames import is_blank

_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ORDERS = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_ROUNDING = 1e-12


def is_condition(node: ast.expr) -> bool:
    match node:
        case ast.BoolOp(values=parts):
            return all(map(is_condition, parts))
        case ast.UnaryOp(op=ast.Not(), operand=part):
            return is_condition(part)
        case ast.Compare(ast.Name(), [ast.Is() | ast.IsNot()], [ast.Constant(None)]):
            return _is_value(node.left)
        case ast.Compare(left, [ast.In() | ast.NotIn()], [right]):
            return all(map(_is_value, [left, *(getattr(right, "elts", None) or [right])]))
        case ast.Compare(left, signs, rights):
            return all(type(s) in _ORDERS for s in signs) and all(map(_is_value, [left, *rights]))
    return False


def _is_value(node: ast.expr) -> bool:
    match node:
        case ast.BinOp(left, sign, right):
            return type(sign) in _ARITHMETIC and _is_value(left) and _is_value(right)
        case ast.UnaryOp(op=ast.USub(), operand=part):
            return _is_value(part)
        case ast.Name(name):
            return name.startswith("_")
    return isinstance(node, ast.Constant) and node.value is not None


def truth(node: Any, columns: list[pd.Series]) -> pd.Series:
    """True, false, or NA where a blank leaves it open."""
    match node:
        case ast.BoolOp(sign, parts):
            join = operator.and_ if isinstance(sign, ast.And) else operator.or_
            return reduce(join, (truth(part, columns) for part in parts))
        case ast.UnaryOp(operand=part):
            return ~truth(part, columns)
        case ast.Compare(left, [ast.Is() | ast.IsNot() as sign]):
            blank = pd.Series(_blank(left, columns), dtype="boolean")
            return blank if isinstance(sign, ast.Is) else ~blank
        case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [right]):
            options = getattr(right, "elts", [right])
            found = reduce(operator.or_, (_compare(left, ast.Eq(), o, columns) for o in options))
            return found if isinstance(sign, ast.In) else ~found
    steps = zip(pairwise([node.left, *node.comparators]), node.ops, strict=True)
    return reduce(operator.and_, (_compare(a, sign, b, columns) for (a, b), sign in steps))


def groups(columns: list[pd.Series]) -> np.ndarray:
    """A number for each combination of values, and -1 where any of them is blank."""
    combined, blank = np.zeros(len(columns[0]), np.int64), np.zeros(len(columns[0]), bool)
    for column in columns:
        codes, distinct = pd.factorize(spell_all(column) if column.dtype == object else column)
        blank |= np.append(is_blank(pd.Series(distinct)), True)[codes]
        combined = pd.factorize(combined * (len(distinct) + 1) + codes)[0]
    return np.where(blank, -1, combined)


def _blank(node: ast.expr, columns: list[pd.Series]) -> np.ndarray:
    used = (columns[int(part.id[1:])] for part in ast.walk(node) if isinstance(part, ast.Name))
    return reduce(operator.or_, map(is_blank, used), np.zeros(len(columns[0]), bool))


def _compare(left: ast.expr, sign: ast.cmpop, right: ast.expr, columns: list[pd.Series]) -> Any:
    blank = _blank(left, columns) | _blank(right, columns)
    if blank.all():
        return pd.Series(pd.NA, columns[0].index, "boolean")
    a, b = value_of(left, columns), value_of(right, columns)
    quoted = any(isinstance(getattr(side, "value", None), str) for side in (left, right))
    a, b = _alike(a, b, as_text=quoted and isinstance(sign, ast.Eq | ast.NotEq))
    if a.dtype.kind == "f" or b.dtype.kind == "f":  # 0.1 + 0.2 equals 0.3
        x, y = (side.to_numpy(float, na_value=np.nan) for side in (a, b))
        with np.errstate(invalid="ignore"):
            x = np.where(np.abs(x - y) < _ROUNDING * np.abs(y), y, x)
        return pd.Series(pd.arrays.BooleanArray(_ORDERS[type(sign)](x, y), blank))
    holds = _ORDERS[type(sign)](a, b).to_numpy(bool, na_value=False)
    return pd.Series(pd.arrays.BooleanArray(holds, blank))


def value_of(node: Any, columns: list[pd.Series]) -> pd.Series:
    match node:
        case ast.Name(name):
            column = columns[int(name[1:])]
            if column.dtype.kind == "M":
                return _moments(column)
            if column.dtype == np.float32:
                return column.astype(str).astype(float)  # 0.1 stays 0.1
            if is_numeric_dtype(column) or column.dtype.kind == "m":
                return column
            return pd.Series(spell_all(column), dtype=object)
        case ast.UnaryOp(operand=part):
            return -_numbers(value_of(part, columns)).astype(float)
        case ast.BinOp(left, sign, right):
            sides = (value_of(side, columns) for side in (left, right))
            a, b = (s if s.dtype.kind in "mM" else _numbers(s).astype(float) for s in sides)
            return _ARITHMETIC[type(sign)](a, b)
    value = node.value
    if isinstance(value, int) and abs(value) >= 2**64:  # no integer dtype holds it
        value = float(value)
    return pd.Series(value, columns[0].index, object if isinstance(value, str) else None)


def _alike(a: pd.Series, b: pd.Series, as_text: bool) -> tuple[pd.Series, pd.Series]:
    """Text is read as the other side's type. Two texts are numbers if most of each are."""
    kinds = {a.dtype.kind, b.dtype.kind}
    if "M" in kinds:
        return _moments(a), _moments(b)
    if "m" in kinds:
        if kinds - {"m", "O"}:
            raise TypeError("a length of time needs a unit, as in '3 days'")
        return pd.to_timedelta(a), pd.to_timedelta(b)
    if kinds == {"O"}:
        for read in () if as_text else (_numbers, _moments):
            x, y = read(a), read(b)
            if 2 * x.count() > (a != "").sum() and 2 * y.count() > (b != "").sum():
                return x, y
        return a, b
    return _numbers(a), _numbers(b)


def _numbers(values: pd.Series) -> pd.Series:
    if values.dtype.kind in "mM":
        raise TypeError("a time is not a number")
    if values.dtype != object:
        return values
    truths = values.str.lower().map({"true": 1, "false": 0})
    return pd.to_numeric(values, errors="coerce").fillna(truths)


def _moments(values: pd.Series) -> pd.Series:
    if values.dtype.kind not in "MO":
        raise TypeError("a number is not a date")
    read = pd.to_datetime(values, errors="coerce", format="ISO8601", utc=True, cache=False)
    arrow = isinstance(read.dtype, pd.ArrowDtype)  # which pandas 2.2 cannot compare with NumPy's
    return read.astype(pd.DatetimeTZDtype(read.dt.unit, "UTC")) if arrow else read
