"""Which words of messages are fields. Numbers, ids and the plainest names are known to be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from datacollect.acquisition.extract.logs.names import SCATTERED
from datacollect.acquisition.extract.logs.shapes import NAME, VALUE
from datacollect.acquisition.extract.logs.tokens import KEY, Token, is_word

Words = tuple[str, ...]
_VARIED = 4  # so many words in one place make a field of it; fewer make a template each
_LIST_LENGTHS = 3
_BLANK = {VALUE, NAME, "-"}  # a dash stands for an absent value


class Templates:
    def __init__(self, messages: Iterable[list[Token]]) -> None:
        distinct = {words_of(message): message for message in messages}
        lengths = Counter(words_of(_folded(message)) for message in distinct.values())
        self._lists = {
            words
            for words, count in lengths.items()
            if count >= _LIST_LENGTHS and any(map(is_word, words))
        }
        by_length = defaultdict(list)
        for words in dict.fromkeys(words_of(self.folded(m)) for m in distinct.values()):
            by_length[len(words)].append(words)
        groups = {
            pattern: members
            for alike in by_length.values()
            for pattern, members in _rejoined(_split(alike)).items()
        }
        self._named = {
            words[place - 1 : place + 1]
            for pattern, members in groups.items()
            for place in _fields(pattern)
            if place and is_word(pattern[place - 1])
            if _is_varied({words[place] for words in members})
            for words in members
        }
        self._seen = {words: pattern for pattern, members in groups.items() for words in members}
        self._patterns = set(groups)
        self._masks: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for length, fields in dict.fromkeys((len(p), _fields(p)) for p in groups):
            self._masks[length].append(fields)

    def folded(self, message: list[Token]) -> list[Token]:
        """With its list as one value, if such messages differ in the length of that list."""
        shorter = _folded(message) if self._lists else message
        return shorter if shorter is message or words_of(shorter) in self._lists else message

    def pattern(self, words: Words) -> Words:
        """A word that is a field's value after "user" in one template is so in all."""
        if (pattern := self._seen.get(words)) is None:
            tried = (_opened(words, mask) for mask in sorted(self._masks[len(words)], key=len))
            pattern = next((one for one in tried if one in self._patterns), _opened(words, ()))
        pairs = zip(("", *pattern), pattern, strict=False)
        return tuple(VALUE if pair in self._named else pair[1] for pair in pairs)


def words_of(message: list[Token]) -> Words:
    return tuple([token[0] for token in message])


def _fields(pattern: Words) -> tuple[int, ...]:
    return tuple(place for place, word in enumerate(pattern) if word == VALUE)


def _opened(words: Words, places: Iterable[int]) -> Words:
    opened = [VALUE if word == NAME else word for word in words]
    for place in places:
        opened[place] = VALUE
    return tuple(opened)


def _folded(message: list[Token]) -> list[Token]:
    """With its last run of values, and the commas between them, as one."""
    last = next((n for n in reversed(range(len(message))) if message[n][0] == VALUE), 0)
    first = last
    for place in range(last - 1, -1, -1):
        if message[place][0] == VALUE:
            first = place
        elif message[place][0] != ",":
            break
    if first == last:
        return message
    return [*message[:first], (VALUE, message[first][1], message[last][2]), *message[last + 1 :]]


def _is_varied(values: set[str]) -> bool:
    return len(values) >= _VARIED or NAME in values


def _is_doubtful(values: set[str]) -> bool:
    return NAME not in values and 0 < len(values - _BLANK) < SCATTERED


def _scatter(values: set[str]) -> tuple[bool, bool, int]:
    """Parting messages where they hold values would scatter one template, so it comes last."""
    return VALUE in values, NAME in values, len(values)


def _is_field(values: set[str]) -> bool:
    wordy = all(value in _BLANK or (is_word(value) and value[-1] != KEY) for value in values)
    return wordy and (_is_varied(values) or VALUE in values)


def _split(messages: list[Words]) -> Iterator[tuple[Words, list[Words]]]:
    """Part messages of one length by their steadiest word, until only fields differ."""
    waiting = [messages]
    while waiting:
        group = waiting.pop()
        columns = [set(column) for column in zip(*group, strict=True)] if len(group) > 1 else []
        varying = [place for place, values in enumerate(columns) if len(values) > 1]
        steady = [place for place in varying if not _is_field(columns[place])]
        pattern = _opened(group[0], varying)
        fixed = sum(1 for word in pattern if is_word(word))
        if not steady and fixed >= sum(_is_doubtful(columns[place]) for place in varying):
            yield pattern, group
            continue
        by = min(steady or varying, key=lambda place: _scatter(columns[place]))
        parts = defaultdict(list)
        for words in group:
            parts[words[by]].append(words)
        waiting += parts.values()


def _rejoined(parts: Iterable[tuple[Words, list[Words]]]) -> dict[Words, list[Words]]:
    """Join the patterns that differ in one field only."""
    groups: dict[Words, list[Words]] = {}
    for pattern, members in parts:
        groups.setdefault(pattern, []).extend(members)
    for place in reversed(range(len(next(iter(groups))) if len(groups) > 1 else 0)):
        alike = defaultdict(list)
        for pattern in groups:
            alike[(*pattern[:place], VALUE, *pattern[place + 1 :])].append(pattern)
        for joint, patterns in alike.items():
            joins = len(patterns) > 1 and _is_field({pattern[place] for pattern in patterns})
            if joins and sum(1 for word in joint if is_word(word)) > 1:
                groups[joint] = [words for pattern in patterns for words in groups.pop(pattern)]
    return groups
