"""The odds that a rare value is a mistyped common one, judged by its column alone."""

import math
import re
from dataclasses import dataclass
from typing import Any

from datacollect.improvement.clean.columns import Column, names_things
from datacollect.improvement.clean.findings import SURE, Rule
from datacollect.improvement.clean.likeness import (
    UNLIKELY,
    coincidence,
    is_word,
    neighbors,
    restyled,
)
from datacollect.improvement.clean.names import Reading, doubted, reading

_PEOPLE = re.compile(r"(?i)(.*(first|last|given|family|middle|sur|fore|full)[\W_]?)?name")
_EXACT_NAME = re.compile(
    r"(?i)(.*[\W_])?(user(_?name)?|login|handle|ticker|symbol|sku|gene|token|word|password)"
)
_EXACT_CELL = re.compile(r"\S+@\S+|(\w+:/|\w:)?[/\\]\S+|[ACGTU]{6,}")
_COMMON = 3  # cells
_RARER = 3  # times
_UNSEEN_TYPOS, _MOST_PRIOR = 0.12, 5.0
_UNSURE = 4.0  # odds that leave a cell to a person
_MOST_COMMON = 2000
_MOST_VALUES = 200_000


@dataclass(frozen=True)
class Spelling:
    """`prior` is the ratio of typos to valid values among the column's rare ones."""

    common: dict[str, int]
    prior: float
    odds: dict[tuple[str, str], float]  # of a rare value being a typo of a common one
    doubted: list[Reading]  # what spelling alone does not settle

    def rule(self, listed: set[Any] | None) -> Rule:
        """The values `listed` in a reference settle which look-alikes are real."""
        rule: Rule = {"op": "spell", "common": self.common, "prior": self.prior}
        if listed is None:
            return rule | {"doubted": self.doubted}
        return rule | {"valid": sorted(respelled(rule, [v for v in listed if isinstance(v, str)]))}


def is_exact(column: Column) -> bool:
    """Whether values are identifiers, in which one character more or less names another thing."""

    def is_code(text: str) -> bool:
        short = re.fullmatch("[A-Z]{3,5}", text) and not is_word(text.lower())
        return bool(short or _EXACT_CELL.fullmatch(text))

    named = names_things(column) or _EXACT_NAME.fullmatch(str(column.name))
    return bool(named) or sum(map(is_code, column.sample)) > 0.6 * len(column.sample)


def spelling_of(column: Column) -> Spelling | None:
    """None for a column whose values do not repeat, where a rare value is nothing special."""
    if not column.is_text or column.counts[column.counts >= _COMMON].sum() <= 0.4 * column.filled:
        return None
    counts = column.strings()
    ordered = sorted(counts, key=counts.__getitem__, reverse=True)[:_MOST_VALUES]
    usual = [text for text in ordered[:_MOST_COMMON] if counts[text] >= _COMMON]
    chances, twins = {}, set()
    for at, place in neighbors(ordered, usual):
        text, other = ordered[at], usual[place]
        if counts[text] * _RARER <= counts[other]:
            chances[text, other] = coincidence(text, other)
        elif place < at < len(usual) and coincidence(text, other) < UNLIKELY:
            twins.add(text)
    near = {text for text, _ in chances}
    telling = {text for (text, _), chance in chances.items() if chance < UNLIKELY}
    valid = sum(counts[text] < _COMMON and text not in near for text in ordered)
    suspicious = {text for (text, _), chance in chances.items() if chance < 0.2}
    typos = max(0.0, len(suspicious) - 1 - 0.02 * valid)
    crowding = sum(counts[text] for text in twins - near) / column.filled
    prior = min(_MOST_PRIOR, (typos + _UNSEEN_TYPOS) / (valid + 1)) / (1 + 50 * crowding)
    if _PEOPLE.fullmatch(str(column.name)):  # Petersen is no mistyped Peterson
        prior /= 20
    most = _UNSURE if (exact := is_exact(column)) else math.inf
    odds = {
        (text, other): min(most, _odds(prior, chance, counts[text], counts[other]))
        for (text, other), chance in chances.items()
        if chance < (1 if prior > 1 else 0.5) and other not in telling
    }
    common = {} if exact else {text: counts[text] for text in usual if text not in telling}
    meant = {text: other for text, other in reversed(chances) if chances[text, other] < 0.2}
    return Spelling(common, prior, odds, doubted(meant, usual, valid))


def _odds(prior: float, chance: float, count: int, usual: int) -> float:
    """The same slip is seldom made often, and a value seen a few times is hardly the norm."""
    repeats = max(1.0, count / (1 + usual / 100))
    return prior / chance / repeats**2 * min(1.0, usual / 10)


def respelled(rule: Rule, texts: list[str]) -> dict[str, str]:
    """The repairs of values that are very likely typos of one of the rule's common values."""
    common = rule["common"]
    known = {*common, *rule.get("valid", ())}
    usual, unseen = list(common), [text for text in texts if text not in known]
    options: dict[str, dict[str, float]] = {}
    for at, place in neighbors(unseen, usual):
        text, other = unseen[at], usual[place]
        odds = _odds(rule["prior"], coincidence(text, other), 1, common[other])
        options.setdefault(text, {})[other] = odds
    return restyled(unseen, [text for text in usual if len(text) > 3]) | {
        text: other
        for text, odds in options.items()
        for other in odds
        if odds[other] >= SURE * (1 + sum(odds.values()))
        and reading(text, other) not in rule.get("doubted", ())
    }
