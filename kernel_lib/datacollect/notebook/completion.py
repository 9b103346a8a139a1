"""Tab completion of `%dc` commands, options, choices, tables, columns and classes."""

import re
from argparse import Action
from collections.abc import Iterable, Mapping
from typing import Any

from IPython.core.completer import (
    CompletionContext,
    SimpleCompletion,
    SimpleMatcherResult,
    context_matcher,
)

from datacollect.core.words import quote
from datacollect.notebook import commands
from datacollect.notebook.current import current
from datacollect.notebook.parsing import Parser, Word, split
from datacollect.notebook.tables import columns_of, tables

_LINE = re.compile(r"\s*(?:[^%#'\"]+=\s*)?%?%dc\s+(?P<rest>.*)")


@context_matcher(identifier="datacollect.dc", priority=100)
def complete(context: CompletionContext) -> SimpleMatcherResult:
    match = _LINE.fullmatch(context.text_until_cursor)
    if match is None:
        return {"completions": []}
    rest = match["rest"]
    words = split(rest)
    typing = words and words[-1].end == len(rest) and not rest.endswith("=")
    word = words.pop() if typing else Word("", len(rest), len(rest))
    kind, names = _candidates(words, word, current.namespace)
    # An editor that pairs quotes has already put the closing one after the cursor.
    line = context.full_text.split("\n")[context.cursor_line]
    paired = not word.closed and line[context.cursor_position :].startswith(word.quote)
    texts = [
        name if kind == "keyword" else quote(name, word.quote)[: -1 if paired else None]
        for name in map(str, names)
        if name.startswith(word.text)
    ]
    return {
        "completions": [SimpleCompletion(text, type=kind) for text in texts],
        "matched_fragment": rest[word.start :],
        "suppress": True,
        "ordered": True,
    }


def _candidates(
    before: list[Word], word: Word, namespace: Mapping[str, Any]
) -> tuple[str, Iterable[object]]:
    if not before:
        return "keyword", commands.names()
    if before[0].text not in commands.names():
        return "keyword", []
    parser = commands.parser_for(before[0].text)
    action = _awaiting(parser, before[1:])
    if action is None or (word.text.startswith("-") and not word.quote):
        used = {"-h", *(word.text for word in before)}
        return "keyword", [option for option in parser.options if option not in used]
    found = tables(namespace)
    if action.metavar == "FRAME":
        return "instance", found
    if action.metavar == "COLUMN":
        named = [found[word.text] for word in before[1:] if word.text in found]
        if not named and current.task:
            named = [current.task.data]
        return "property", columns_of(named[0]) if named else []
    if action.metavar == "CLASS" and before[0].text != "task" and current.task:
        return "param", current.task.classes
    return "param", action.choices or []


def _awaiting(parser: Parser, words: list[Word]) -> Action | None:
    """The argument that the next word belongs to."""
    positionals = list(parser.positionals)
    option: Action | None = None
    for word in words:
        if word.is_option:
            option = parser.options.get(word.text)
            option = option if option and option.nargs != 0 else None
        elif option:
            option = option if option.nargs in ("+", "*") else None
        elif positionals and positionals[0].nargs not in ("+", "*"):
            positionals.pop(0)
    return option or next(iter(positionals), None)
