"""Reading a `%dc` line: words exactly as typed, then options."""

import re
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, NoReturn

from datacollect.core.errors import InputError, unknown

# Inside quotes, a doubled quote stands for itself. Backslashes are plain, as Windows paths need.
_WORD = re.compile(
    r"""(?P<option>--[\w-]+)=
    | (?P<quote>["']) (?P<quoted>(?:(?P=quote){2}|(?!(?P=quote)).)*) (?P<closed>(?P=quote))?
    | (?P<comment>\#.*)
    | (?P<bare>\S+)""",
    re.VERBOSE,
)
# Put before a quoted word so that argparse cannot take it for an option.
_LITERAL = "\0"


class Word(NamedTuple):
    text: str
    start: int
    end: int
    quote: str = ""
    closed: bool = True

    @property
    def is_option(self) -> bool:
        return not self.quote and re.match(r"--|-[a-zA-Z]", self.text) is not None


def split(line: str) -> list[Word]:
    """The words of a line, up to any comment.

    >>> [word.text for word in split('''df --id="owner's  id" 'a''b' C:\\\\x # why''')]
    ['df', '--id', "owner's  id", "a'b", 'C:\\\\x']
    """
    words = []
    for match in _WORD.finditer(line):
        if mark := match["quote"]:
            text = match["quoted"].replace(mark * 2, mark)
            words.append(Word(text, *match.span(), mark, bool(match["closed"])))
        elif not match["comment"]:
            words.append(Word(match["option"] or match["bare"], *match.span()))
    return words


class Parser(ArgumentParser):
    """Reports mistakes as an `InputError` of one line, and never exits.

    An argument whose metavar is FRAME, COLUMN or CLASS, or that has choices, is tab-completed.
    """

    def __init__(self, command: str, description: str) -> None:
        super().__init__(
            prog=f"%dc {command}",
            description=description,
            formatter_class=partial(RawDescriptionHelpFormatter, width=100, max_help_position=34),
            allow_abbrev=False,
        )

    @property
    def options(self) -> dict[str, Action]:
        return self._option_string_actions

    @property
    def positionals(self) -> list[Action]:
        return self._get_positional_actions()

    def read(self, words: Sequence[Word]) -> Namespace:
        for word in words:
            if not word.closed:
                self.error(f"The quote before {word.text!r} is never closed")
            if word.is_option and word.text not in self.options:
                raise unknown("option", word.text, (o for o in self.options if o != "-h"))
        marked = [_LITERAL + w.text if w.quote and w.text[:1] == "-" else w.text for w in words]
        return self.parse_args(marked)

    def error(self, message: str) -> NoReturn:
        message = message.replace(_LITERAL, "")
        raise InputError(f"{message[:1].upper()}{message[1:]}. See {self.prog} --help.")

    def _get_value(self, action: Action, arg_string: str) -> object:
        return super()._get_value(action, arg_string.removeprefix(_LITERAL))
