"""Join the tables that help the model, or take columns, values or rows from them.

%dc join
found = %dc join flights --target late --time time_hour --lake data
%dc join flights --attributes
filled = %dc join flights --fill manufacturer
%dc join flights --union flights_2014.csv
joined = %dc join flights --table planes.csv --on tailnum
found = %dc join ours --target churned --reuse theirs

With no table named, it works on the task's. Each result has the new table as `data`; yours is
never changed.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError
from datacollect.notebook.current import current_task, follower
from datacollect.notebook.tables import column_named, table_named

# The options that each job takes, besides --lake.
_JOBS = {
    "attributes": ("on", "time", "hops"),
    "fill": ("on", "time", "hops"),
    "union": (),
    "reuse": ("target", "time", "group", "metric"),
    "table": ("on", "to", "time"),
    "enrich": ("target", "time", "group", "metric", "hops", "trials", "skip", "allow", "apply"),
}
_OF_A_TASK = ("target", "time", "group", "metric")


def arguments(parser: ArgumentParser) -> None:
    add, job = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("frame", nargs="?", metavar="FRAME", help="a table's variable (default: the task's table)")
    add("--lake", nargs="+", default=[], metavar="FOLDER", help="default: the task's, else here")
    add("--target", metavar="COLUMN", help="what the joins should help to predict")
    add("--time", metavar="COLUMN", help="no joined value comes from after its row")
    add("--group", metavar="COLUMN", help="a group's rows stay on one side of a split")
    add("--metric", metavar="NAME", help="as for %%dc task")
    add("--hops", type=int, metavar="N", help="the longest chain of joins")
    add("--trials", type=int, metavar="N", help="quick fits to spend (default: 400)")
    add("--skip", "--ignore", nargs="+", metavar="NAME", help="tables or columns to leave out")
    add("--allow", nargs="+", metavar="NAME", help="tables or columns that only seem to leak")
    add("--apply", action="store_true", default=None, help="make the joins part of the model")
    job("--attributes", action="store_true", default=None, help="list the columns on offer")
    job("--fill", metavar="COLUMN", help="fill or add it, by a vote of the tables that have it")
    job("--union", metavar="TABLE", help="add its rows, under matched columns")
    job("--reuse", metavar="TABLE", help="learn from its rows too, weighted by their likeness")
    job("--table", metavar="TABLE", help="join this one, whatever it gains")
    add("--on", nargs="+", metavar="COLUMN", help="the key, if it should not be found")
    add("--to", "--right-on", nargs="+", metavar="NAME", help="the key's names in the other table")


def run(args: Namespace, shell: InteractiveShell) -> object:
    import datacollect as dc
    from datacollect.core.frames import as_frame
    from datacollect.notebook.join.columns import Columns
    from datacollect.notebook.join.joins import Joins
    from datacollect.notebook.search.sources import lake_for
    from datacollect.notebook.view import show

    job, options = _job(args)
    task = None if args.frame else current_task()
    frame = task.data if task else as_frame(table_named(shell.user_ns, args.frame))
    following = follower(task) if task else None
    rows = args.frame or (following._variable if following else "task.data")
    lake = task.lake if task and task.lake and not args.lake else lake_for(shell, args.lake)
    for name in {"target", "time", "group"} & set(options):
        options[name] = column_named(frame, options[name])
    if "on" in options:
        options["on"] = [column_named(frame, name) for name in options["on"]]
    if task and "time" in _JOBS[job] and job != "enrich":
        options.setdefault("time", task._state.settings.time)

    if job == "attributes":
        return lake.attributes(frame, **options)
    if job == "fill":
        return lake.fill(frame, column_named(frame, args.fill), **options)
    if job == "table":
        return lake.join(frame, args.table, **options)
    if job == "reuse":
        return dc.reuse_rows(frame, related=lake.load(args.reuse), **options)
    if job == "union":
        show(columns := Columns(lake, frame, args.union, rows))
        return columns.found
    options.pop("apply", None)
    found = task.enrich(lake, **options) if task else lake.enrich(frame, **options)
    joins = Joins(found, task.target if task else options["target"], rows, task)
    if args.apply:
        joins.op_apply()
    show(joins)
    return found


def _job(args: Namespace) -> tuple[str, dict[str, Any]]:
    given = {name: value for name, value in vars(args).items() if value is not None}
    job = next((name for name in _JOBS if name in given), "enrich")
    options = {name: given[name] for name in given if name not in ("frame", "lake", job)}
    if stray := [name for name in options if name not in _JOBS[job]]:
        beside = "--table, --fill or --attributes" if job == "enrich" else ""
        problem = f"needs {beside}" if beside else f"does not go with --{job}"
        raise InputError(f"--{stray[0]} {problem}. See %dc join --help.")
    if job == "reuse" and not (args.frame and args.target):
        raise InputError("Name your table and target: %dc join FRAME --target COLUMN --reuse TABLE")
    if job == "enrich" and args.frame and (args.target is None or args.apply):
        raise InputError(
            "--apply is for a task. Start one with %dc task, then run: %dc join --apply"
            if args.apply
            else f"Say what the joins should help to predict: %dc join {args.frame} --target COLUMN"
        )
    if job == "enrich" and not args.frame and (fixed := [n for n in _OF_A_TASK if n in options]):
        raise InputError(f"A task has its own --{fixed[0]}. Drop it, or name a table first.")
    return job, options
