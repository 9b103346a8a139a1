"""Write labeling rules, see what each does, and get suggestions.

%dc lf                          open the workbench

%%dc lf spam --name promo       vote spam where the cell's result is true
"free" in row.text.lower()

%%dc lf                         vote what the cell returns; None abstains
if row.stars != 3:
    return "positive" if row.stars > 3 else "negative"

%dc lf person --names cast      vote person where the text has one of these names
%dc lf spouse --facts couples   vote spouse where two columns hold a pair of this table
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError
from datacollect.notebook.current import current_task
from datacollect.notebook.tables import column_named, variable_holding, variable_named

_OF_FACTS = ("symmetric", "negative")


def arguments(parser: ArgumentParser) -> None:
    add, one = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("vote", nargs="?", metavar="CLASS", help="the class or number that a true result votes")
    add("--name", help="the rule's name (default: made from the cell or the variable)")
    add("--covers", nargs="+", metavar="CLASS", help="make CLASS a coarse class: any of these")
    one("--names", metavar="VARIABLE", help="in place of a cell, a list of names to look for")
    one("--facts", metavar="FRAME", help="in place of a cell, a table of known pairs")
    add("--on", nargs="+", metavar="COLUMN", help="the text for --names, or two for --facts")
    add("--symmetric", action="store_true", default=None, help="with --facts, either order counts")
    add("--negative", metavar="CLASS", help="with --facts, the vote for a tenth of other pairs")


def run(args: Namespace, shell: InteractiveShell) -> object:
    from datacollect.notebook.view import show
    from datacollect.notebook.workbench.service import Workbench

    if args.names or args.facts:
        return _from_variable(args, shell.user_ns)
    if any(value is not None for value in vars(args).values()):
        raise InputError("To write a rule, begin a cell with %%dc lf, or add --names or --facts.")
    task = current_task()
    show(Workbench(task, variable_holding(shell.user_ns, task)))
    return task


def run_cell(args: Namespace, shell: InteractiveShell, body: str, cell: str | None) -> object:
    from datacollect.notebook.workbench.effect import write_rule
    from datacollect.task.workbench.source import rule_from_body

    task = current_task()
    if stray := [name for name in ("names", "facts", "on", *_OF_FACTS) if getattr(args, name)]:
        raise InputError(f"--{stray[0]} is not for a cell's code. Drop it, or write %dc lf.")
    if args.vote is not None and task.kind == "spans":
        raise InputError("Leave the class out, and give a list of (start, end, class).")

    def make(label: Any) -> Any:
        return rule_from_body(body, label, args.name, shell.user_global_ns)

    return write_rule(task, make, vote=args.vote, covers=args.covers, cell=cell)


def _from_variable(args: Namespace, namespace: dict[str, Any]) -> object:
    import datacollect as dc
    from datacollect.notebook.workbench.effect import write_rule

    task, variable = current_task(), args.names or args.facts
    if args.vote is None:
        raise InputError("Name the class that the rule votes, as in: %dc lf CLASS --names LIST")
    on = [column_named(task.data, name) for name in args.on or ()]
    given = {name: value for name in _OF_FACTS if (value := getattr(args, name))}
    if args.names and (given or on[1:]):
        raise InputError("--names reads one column. --symmetric and --negative are for --facts.")
    if args.names:
        text = on[0] if on else task._state.settings.span_column if task.kind == "spans" else None
        maker, given = dc.gazetteer_lf, {"column": text, "spans": task.kind == "spans"}
    else:
        maker, given = dc.knowledge_lf, given | ({"column": on} if on else {})
        if args.negative:
            classes = {str(one): one for one in task.classes}
            given["negative"] = classes.get(args.negative, args.negative)
    known = variable_named(namespace, variable)

    def make(label: Any) -> Any:  # named by the variable, so that a longer list replaces its rule
        return maker(label, known, name=args.name or f"{label}_{variable}", **given)

    return write_rule(task, make, vote=args.vote, covers=args.covers)
