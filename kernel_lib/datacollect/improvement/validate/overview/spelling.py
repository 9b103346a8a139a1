"""Values as short text for the page, and as Python literals."""

import json
from math import isfinite
from typing import Any

import numpy as np

from datacollect.core.errors import shortened
from datacollect.improvement.validate.overview.sources import Form

_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"))


def figure(number: float) -> str:
    """
    >>> [figure(n) for n in (0.012345, 38.5816, 2013, 48842.4, 25_300_000, 1e20)]
    ['0.0123', '38.58', '2013', '48,842', '25.3M', '1e+20']
    """
    size = abs(number)
    if not isfinite(number) or size >= 1e15 or size < 1:
        return f"{number + 0:.3g}"
    for unit, suffix in _SUFFIXES:
        if size >= unit:
            return f"{number / unit:.4g}{suffix}"
    return f"{number:,.0f}" if size >= 9999.5 else f"{number:.4g}"


def moment(microseconds: float) -> str:
    """
    >>> moment(0), moment(90e6)
    ('1970-01-01', '1970-01-01 00:01:30')
    """
    text = str(np.datetime64(int(microseconds), "us")).replace("T", " ")
    return text.removesuffix(".000000").removesuffix(":00").removesuffix(" 00:00")


def spelled(value: Any, form: Form = "word", most: int = 60) -> str:
    """A cell's value, with every digit of a whole number."""
    if isinstance(value, str):
        return shortened(value, most)
    if form == "date":
        return moment(value)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 1e16 else f"{value:.7g}"
    return str(value)


def percent(share: float) -> str:
    """
    >>> [percent(share) for share in (0, 0.00001, 0.034, 0.5, 0.99999)]
    ['0%', '<0.1%', '3.4%', '50%', '>99.9%']
    """
    if 0 < share < 0.001 or 0.999 < share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{round(100 * share, 1 if share < 0.1 or share > 0.99 else 0):g}%"


def literal(value: Any) -> str:
    """
    >>> print(literal("it's"), literal(0.5), literal(("a", 1)))
    "it's" 0.5 ('a', 1)
    """
    is_plain = isinstance(value, str) and value.isprintable()
    return json.dumps(value, ensure_ascii=False) if is_plain else repr(value)
