"""The `%dc` magic: finds the command, runs it and reports mistakes in one line."""

import dis
import sys
from collections.abc import Container
from functools import partial
from types import FrameType
from typing import Any

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError, StorageError
from datacollect.core.words import one_line, with_options
from datacollect.notebook import commands, link
from datacollect.notebook.cells import cells
from datacollect.notebook.parsing import split

_HELP = ("--help", "-h")


def run_magic(shell: InteractiveShell, line: str, body: str | None, cell: str | None) -> object:
    """`body` is the rest of a `%%dc` cell, and `cell` the id that the notebook has for it."""
    words = split(line)
    name = words[0].text if words and words[0].text not in _HELP else "help"
    shown = cells.shown
    link.tell_working(cells.cell)
    options: Container[str] = ()
    try:
        parser = commands.parser_for(name)
        options = parser.options
        if any(word.is_option and word.text in _HELP for word in words[1:]):
            print(parser.format_help(), end="")
            return None
        command, args = commands.load(name), parser.read(words[1:])
        if body is None:
            result = command.run(args, shell)
        elif hasattr(command, "run_cell"):
            result = command.run_cell(args, shell, body, cell)
        else:
            raise InputError(f"%%dc {name} takes no lines below it. Write %dc {name}.")
    except (InputError, StorageError) as error:
        raise UsageError(with_options(one_line(error), options)) from None
    finally:
        link.tell_working(None)
    # A command that showed a view returns its result for `x = %dc ...`, but not to be shown again.
    if cells.shown > shown and _will_be_printed(shell):
        return None
    if isinstance(result, getattr(sys.modules.get("pandas"), "DataFrame", ())):
        # On this frame alone: a subclass would fail pd.testing, and tie its pickles to us.
        vars(result)["_repr_html_"] = partial(_without_mathjax, result)
    return result


def _without_mathjax(table: Any) -> str | None:
    from datacollect.core.results import block

    html = type(table)._repr_html_(table)
    return html and block(html)


def _will_be_printed(shell: InteractiveShell) -> bool:
    """Whether the cell's next instruction is to display the value of the running magic."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals is not shell.user_global_ns:
        frame = frame.f_back
    if frame is None:
        return False
    step = next(i for i in dis.get_instructions(frame.f_code) if i.offset > frame.f_lasti)
    return step.opname == "PRINT_EXPR" or step.argrepr == "INTRINSIC_PRINT"
