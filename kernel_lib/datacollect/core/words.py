"""Writing a name into a `%dc` line."""

import re


def one_line(name: object) -> str:
    """What follows a line break in a cell would be run as Python, so a space stands for it."""
    return " ".join(str(name).splitlines())


def quote(name: object, mark: str = "") -> str:
    """A name as one word of a `%dc` line: between `mark`s, or else in quotes if it needs them.

    >>> print(quote("age"), quote("net  pay"), quote('5" disk'), quote("it's", "'"))
    age "net  pay" '5" disk' 'it''s'
    """
    text = one_line(name)
    if not mark and re.fullmatch(r"\w[\w.-]*", text):
        return text
    mark = mark or ("'" if '"' in text and not text.startswith("'") else '"')
    return mark + text.replace(mark, mark * 2) + mark
