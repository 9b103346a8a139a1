"""The methods behind `method=`.

A family is a folder with a module per method, named as the method. Listing names imports
nothing, so completion is instant and a method's libraries load only when it is used.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from inspect import Parameter, getdoc, signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from datacollect.core.errors import InputError, unknown

if TYPE_CHECKING:
    import pandas as pd

FAMILIES = {
    "select": "labeling/active/methods",
    "self_label": "labeling/semi/methods",
    "combine_lfs": "labeling/weak/methods",
    "aggregate": "labeling/crowd/methods",
    "find_label_errors": "improvement/noise/methods",
    "FairClassifier": "improvement/fairness/methods",
    "allocate": "acquisition/budget/allocating/methods",
    "acquire": "acquisition/budget/acquiring/methods",
    "synthesize": "acquisition/generate/tables/methods",
    "augment": "acquisition/generate/augmenting/methods",
    "impute": "improvement/impute/methods",
    "RobustClassifier": "improvement/robust/methods",
    "extract_facts": "acquisition/extract/facts/methods",
    "Step": "task/steps",
}
_SET_BY_THE_FAMILY = ("n", "seed")
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Method:
    """A method's name together with its own options."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)


def method(name: str, **options: Any) -> Method:
    """Configure a method, to pass as `method=`.

    >>> method("bagging", members=7).options
    {'members': 7}
    """
    return Method(name, options)


def register(*, paper: str = "") -> Callable[[F], F]:
    """Mark a module's function, named as the module, as a method and cite its paper."""

    def mark(function: F) -> F:
        vars(function)["paper"] = paper
        return function

    return mark


def names(family: str) -> list[str]:
    """A family's method names, "auto" first."""
    return sorted(_modules(family), key=lambda name: (name != "auto", name))


@cache
def _modules(family: str) -> tuple[str, ...]:
    folder = Path(__file__).parents[1] / FAMILIES[family]
    return tuple(file.stem for file in folder.glob("[!_]*.py"))


def load(family: str, name: str) -> Any:
    """The function that implements a method."""
    if name not in names(family):
        raise unknown(f"{family} method", name, names(family))
    package = FAMILIES[family].replace("/", ".")
    return getattr(import_module(f"datacollect.{package}.{name}"), name)


def options_of(function: Callable[..., Any]) -> dict[str, Any]:
    """A method's own options, with their defaults."""
    return {
        name: parameter.default
        for name, parameter in signature(function).parameters.items()
        if parameter.kind is Parameter.KEYWORD_ONLY and name not in _SET_BY_THE_FAMILY
    }


def name_of(choice: str | Method) -> str:
    return choice.name if isinstance(choice, Method) else choice


def resolve(family: str, choice: str | Method) -> Callable[..., Any]:
    """The function for a `method=` argument, with its options checked and bound."""
    function = load(family, name_of(choice))
    given = choice.options if isinstance(choice, Method) else {}
    known = options_of(function)
    for option in given:
        if option not in known:
            raise unknown(f"option of {function.__name__}:", option, known)
    for option, default in known.items():
        if default is Parameter.empty and option not in given:
            raise InputError(f"{function.__name__} needs the option {option}=. Pass it by name.")
    return partial(function, **given)


def methods() -> "pd.DataFrame":
    """Every method, with its `family`, `name`, `paper`, `summary` and `options`."""
    import pandas as pd

    functions = [(family, load(family, name)) for family in FAMILIES for name in names(family)]
    return pd.DataFrame(
        {
            "family": family,
            "name": function.__name__,
            "paper": function.paper,
            "summary": (getdoc(function) or "").partition("\n")[0],
            "options": ", ".join(options_of(function)),
        }
        for family, function in functions
    )
