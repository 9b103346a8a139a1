"""A shape as words, punctuation and values."""

import re

from datacollect.acquisition.extract.logs.shapes import (
    CLOCK,
    DATE,
    MARKS,
    NAME,
    NUMBER,
    VALUE,
    ZONE,
)

Token = tuple[str, int, int]  # its text, or VALUE or NAME, and where it is in the shape
KEY = "\n"  # ends the text of a token that names a value, and so is never one itself
MOST_TOKENS = 600
_MOST_CHARACTERS = 200

_DAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}"
_N = NUMBER
_HOUR = rf"{CLOCK}(?: [AP]M\b)?(?: (?:{ZONE}|(?:UTC|GMT|CES?T|[A-Z]{{1,2}}[SD]T)\b))?"
TIME = (
    rf"(?:{_DAY} {_MONTH} +{_N} {_HOUR} {_N}"
    rf"|(?:{_DAY},? )?(?:{_MONTH} +{_N},?(?: {_N})?|{_N} {_MONTH} {_N}) {_HOUR}"
    rf"|(?:{DATE},? +)?{_HOUR}|{DATE})"
)
WIDE_COLON = "\xef\xbc\x9a"
_WIDE_SIGN = r"\xef\xbc[\x81-\x8f\x9a-\x9f]"  # Chinese and Japanese commas, colons and brackets
_NON_ASCII = rf"(?!{_WIDE_SIGN})[\xc2-\xe2\xee-\xf4][\x80-\xbf]+"
_LETTER = rf"(?:[\w\-+/\\@$%~{MARKS}]+|{_NON_ASCII}|\.(?=[\w{MARKS}]))"
_TOKEN = re.compile(
    rf"(?P<value>{TIME}|(?:[\da-f{MARKS}]{{0,4}}:){{2,7}}[\da-f{MARKS}]{{1,4}}(?!\w)"  # or IPv6
    r"|(?<= \()(?=\)))"  # brackets that an absent value has left empty
    r'|(?P<quoted>"(?:[^"\\\n]|\\.)*+")'
    rf"|{_LETTER}++|{_WIDE_SIGN}"
    r"|(?:[\xe3-\xed][\x80-\xbf]{2})+|\S",  # Chinese and Japanese have no spaces
    re.ASCII,
)
has_mark = re.compile(f"[{MARKS}]").search
is_time = re.compile(TIME).fullmatch
is_word = re.compile(rf"[^\W\d]|(?!{_WIDE_SIGN})[\xc0-\xff]", re.ASCII).search


def tokens_of(shape: str, start: int, stop: int) -> list[Token]:
    """Past `MOST_TOKENS`, the rest is one value."""
    tokens: list[Token] = []
    for found in _TOKEN.finditer(shape, start, stop):
        kind, (left, right) = found.lastgroup, found.span()
        if len(tokens) >= MOST_TOKENS:
            return [*tokens, (VALUE, left, stop)]
        if kind == "value":
            tokens.append((VALUE, left, right))
        elif kind == "quoted":
            inside = _token(shape, left + 1, right - 1, shape.startswith(":", right))
            tokens += [('"', left, left + 1), inside, ('"', right - 1, right)]
        else:
            tokens.append(_token(shape, left, right, shape.startswith("=", right)))
    return tokens


def _token(shape: str, start: int, stop: int, key: bool) -> Token:
    text = shape[start:stop]
    if not 0 < len(text) < _MOST_CHARACTERS or has_mark(text):
        return NAME if NAME in text else VALUE, start, stop
    return text + KEY if key and is_word(text) else text, start, stop


def readable(shape: str) -> str:
    return shape.removesuffix(KEY).encode("latin-1").decode(errors="replace")
