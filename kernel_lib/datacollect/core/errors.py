"""The errors that users are meant to see."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from math import inf, isfinite
from numbers import Real
from typing import Any


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy."""


class StorageError(OSError):
    """The workspace could not be read or written. Nothing already in it has changed."""


def listing(values: Iterable[object], most: int = 12, spell: Callable[[Any], str] = repr) -> str:
    """Quote values for a message.

    >>> listing("abcd", most=2)
    "'a', 'b' and 2 more"
    """
    items = [value.item() if hasattr(value, "item") else value for value in values]
    shown = ", ".join(map(spell, items[:most]))
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def shortened(text: str, most: int) -> str:
    """
    >>> shortened("abcdef", 4), shortened("abcd", 4)
    ('abc…', 'abcd')
    """
    return text if len(text) <= most else f"{text[: most - 1]}…"


def counted(number: float, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,.10g} {noun}{'' if number == 1 else 's'}"


def unknown(what: str, value: object, choices: Iterable[object], remedy: str = "") -> InputError:
    """The error for a name that is not among `choices`, with the closest ones first."""
    named = {str(choice): choice for choice in choices}
    close = get_close_matches(str(value), named)
    ordered = [named[name] for name in dict.fromkeys([*close, *named])]
    offer = f"Choose from {listing(ordered, most=24)}." if ordered else "There are none yet."
    return InputError(f"Unknown {what} {listing([value])}. {offer} {remedy}".rstrip())


def require_count(name: str, value: object, least: int = 1) -> None:
    """Refuse anything but a whole number of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise InputError(f"{name}={value!r} is not a count. Pass a whole number, {least} or more.")


def require_between(name: str, value: object, low: float, high: float = inf) -> None:
    """Refuse anything but a finite number from `low` to `high`."""
    span = f" from {low:g} to {high:g}" if high < inf else f", {low:g} or more"
    _require_number(name, value, lambda number: low <= number <= high, span)


def require_positive(name: str, value: object, most: float = inf) -> None:
    """Refuse anything but a finite number above 0, and up to `most`."""
    span = f" above 0, up to {most:g}" if most < inf else " above 0"
    _require_number(name, value, lambda number: 0 < number <= most, span)


def require_share(name: str, value: object) -> None:
    """Refuse anything but a number strictly between 0 and 1."""
    _require_number(name, value, lambda number: 0 < number < 1, " between 0 and 1")


def _require_number(name: str, value: object, fits: Callable[[float], bool], span: str) -> None:
    number = float(value) if isinstance(value, Real) and not isinstance(value, bool) else inf
    if not (isfinite(number) and fits(number)):
        raise InputError(f"{name}={value!r} is out of range. Pass a number{span}.")
