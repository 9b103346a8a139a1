"""Writing names and remedies as a command line takes them."""

import re
from collections.abc import Container

_EITHER = {
    'decimal="." or decimal=","': "--decimal . or --decimal ,",
    "dayfirst=True or dayfirst=False": "--dates day-first or --dates month-first",
}
# What is in quotes is the user's own text, and is matched only to be passed over.
_ARGUMENT = re.compile(r"""(?<!\w)(['"]).*?\1|(?<= )(?P<name>[a-z_]+)=(?=[.,]?(?: |$))""")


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


def with_options(message: str, options: Container[str]) -> str:
    """A message that names a call's arguments, for a command that has `options` for them.

    >>> with_options("'a on= b' is no key. Pass on= or fuzzy=.", ["--on"])
    "'a on= b' is no key. Pass --on or fuzzy=."
    """

    def option(found: re.Match[str]) -> str:
        name = f"--{found['name']}".replace("_", "-")
        return name if name in options else found[0]

    for arguments, choice in _EITHER.items():
        if choice.split()[0] in options:
            message = message.replace(arguments, choice)
    return _ARGUMENT.sub(option, message)
