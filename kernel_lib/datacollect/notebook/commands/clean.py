"""Repair a table's dirty cells, and review each change and suspect.

%dc clean orders
%dc clean orders --constraints "zip -> city" "0 <= age <= 120" --reference zip_codes
review = %dc clean orders --target late
%dc clean

With a target, or the current task, suspects are also ranked by their effect on its model.
The table is not changed. review.data is the cleaned copy as it stands after your decisions,
review.result has the changes and the recipe, and review.code gives the same in Python.
Decisions are kept in the workspace, and apply again when the same table is cleaned.
"""

import getpass
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError
from datacollect.notebook.current import current_task
from datacollect.notebook.tables import column_named, table_named

ORDERS = ("day-first", "month-first", "dayfirst", "monthfirst")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("frame", nargs="?", metavar="FRAME", help="a table's variable (default: the task's table)")
    add("--target", metavar="COLUMN", help="what a model of the table predicts")
    add("--constraints", "--rules", nargs="+", metavar="RULE", help='such as "zip -> city"')
    add("--reference", nargs="+", metavar="FRAME", help="trusted tables with some of its columns")
    add("--labels", metavar="FRAME", help="some of its rows, corrected")
    add("--source", metavar="COLUMN", help="who reported each row")
    add("--dates", choices=ORDERS, metavar="ORDER", help="%(choices)s")
    add("--user", help="the author of your decisions")
    add("--workspace", metavar="FOLDER", help="where decisions are kept")


def run(args: Namespace, shell: InteractiveShell) -> object:
    from datacollect.core.frames import as_frame, private_copy, require_columns
    from datacollect.improvement.clean.clean import clean
    from datacollect.notebook.clean.goal import Goal
    from datacollect.notebook.clean.service import Cleaner
    from datacollect.notebook.clean.session import CleaningReview
    from datacollect.notebook.view import show
    from datacollect.store.workspace import locate

    if args.target and not args.frame:
        raise InputError("A task has its own --target. Drop it, or name a table first.")
    task = None if args.frame else current_task()
    table = task.data if task else table_named(shell.user_ns, args.frame)
    variable = args.frame or "task.data"
    options: dict[str, Any] = {}
    if args.constraints:
        options["constraints"] = args.constraints
    if args.source:
        options["source"] = column_named(table, args.source)
    if args.dates:
        options["dayfirst"] = args.dates.startswith("day")
    written = {name: repr(value) for name, value in options.items()}
    if args.reference:
        options["reference"] = [table_named(shell.user_ns, name) for name in args.reference]
        written["reference"] = f"[{', '.join(args.reference)}]"
    if args.labels:
        options["labels"], written["labels"] = table_named(shell.user_ns, args.labels), args.labels
    call = ", ".join([variable, *(f"{name}={text}" for name, text in written.items())])
    goal, rules = None, [f"constraints={args.constraints!r}"] if args.constraints else []
    if task:
        code = f"trial = task.try_cleaning({''.join(rules)})\n"
        code += "for step in trial.steps:\n    task.apply(step)"
        goal = Goal(task.target, partial(task.try_cleaning, args.constraints), code)
    elif args.target:
        from datacollect.improvement.clean.trials.trial import try_cleaning

        frame, target = private_copy(as_frame(table)), column_named(table, args.target)
        require_columns(frame, [target])
        code = f"trial = dc.try_cleaning({', '.join([variable, repr(target), *rules])})"
        goal = Goal(
            target, partial(try_cleaning, frame, target, constraints=args.constraints), code
        )
    workspace = locate(args.workspace or (task.workspace if task else None))
    user = args.user or (task.user if task else getpass.getuser())
    review = CleaningReview(clean(table, **options), variable, f"dc.clean({call})", workspace, user)
    show(Cleaner(review, goal))
    return review
