"""What to get with a budget: a plan by slice, rows from a pool, or the blanks worth filling.

plan = %dc acquire people --target income --budget 500 --by race sex
bought = %dc acquire people --target income --budget 500 --from pool
form = %dc acquire people --target income --budget 50 --blanks
few = %dc acquire people --target income --budget 500 --keep

--from names a table, a dc.Lake or a function provider(predicate, count). Purchases are recorded,
so the cell can be stopped and run again. With no table, the task's training rows are used.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError
from datacollect.core.registry import names
from datacollect.notebook.current import current_task
from datacollect.notebook.tables import column_named, table_named, variable_named


def arguments(parser: ArgumentParser) -> None:
    add, one = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    methods = [*names("acquire"), "clusters", "importance"]
    add("frame", nargs="?", metavar="FRAME", help="a table's variable")
    add("--target", metavar="COLUMN", help="what the model predicts")
    add("--budget", type=float, required=True, metavar="N", help="in rows, or the unit of --costs")
    add("--by", nargs="+", metavar="COLUMN", help="the slices (default: a task's sensitive ones)")
    add("--costs", help="a price, a variable with one for each slice, or a column of the pool")
    add("--method", default="auto", choices=methods, metavar="METHOD", help="see dc.methods()")
    one("--from", dest="source", metavar="FRAME", help="buy from this table, lake or function")
    one("--blanks", action="store_true", help="choose blank cells, and open a form for them")
    one("--keep", action="store_true", help="choose the weighted rows that can stand in for all")
    add("--name", help="with --from, what the purchases are recorded under")
    add("--resume", nargs="+", metavar="ORDER", help="accept unanswered orders that a note names")
    add("--workspace", metavar="FOLDER", help="where purchases and a form's entries are kept")
    add("--seed", type=int, default=0, metavar="N", help="for the random choices")


def run(args: Namespace, shell: InteractiveShell) -> object:
    import datacollect as dc
    from datacollect.notebook.acquire.service import Buying, Planning
    from datacollect.notebook.form.service import Filling
    from datacollect.notebook.view import show

    namespace = shell.user_ns
    frame, target, options, by = _subject(args, namespace)
    by = [column_named(frame, name) for name in args.by] if args.by else by
    costs, roles = _costs(args.costs, namespace), {n: options.pop(n) for n in ("time", "group")}
    owned = options.pop("owned", None)
    if args.blanks:
        blanks = dc.rank_blanks(frame, target, args.budget, costs=costs, **options)
        form = blanks.form(workspace=args.workspace)
        show(Filling(form))
        return form
    options["method"] = args.method
    if args.keep:
        rows = int(args.budget) if args.budget.is_integer() else args.budget
        return dc.coreset(frame, target, rows, **options, **roles)
    if args.source:
        source = variable_named(namespace, args.source)
        options |= {"by": by, "costs": costs, "name": args.name, "workspace": args.workspace}
        options |= {"owned": owned, "resume": args.resume}
        bought = dc.acquire(frame, target, source, args.budget, **options, **roles)
        show(Buying(bought))
        return bought
    if by is None:
        raise InputError("Name the slices to plan for with --by, or rows to buy with --from.")
    plan = dc.allocate(frame, target, by, args.budget, costs=costs, group=roles["group"], **options)
    show(Planning(plan, _line(args, by)))
    return plan


def _subject(args: Namespace, namespace: dict[str, Any]) -> tuple[Any, Any, dict[str, Any], Any]:
    """The table, its target, the options that describe it, and its usual slices."""
    from datacollect.core.frames import as_frame

    options = {"seed": args.seed, "time": None, "group": None}
    if args.frame:
        if args.target is None:
            raise InputError(f"Name what to predict: %dc acquire {args.frame} --target COLUMN ...")
        frame = as_frame(table_named(namespace, args.frame))
        return frame, column_named(frame, args.target), options, None
    task = current_task()
    settings, columns = task._state.settings, task.data.columns.union([task.target], sort=False)
    options |= {"features": task.features, "kind": task.kind}
    options |= {"time": settings.time, "group": settings.group}
    frame = task.export()[columns]
    if not args.blanks:  # no purchase may be chosen by the rows that score the task
        held = task.held_out.to_numpy()
        frame, options["owned"] = frame[~held], frame[held]
    return frame, task.target, options, list(settings.sensitive) or None


def _costs(text: str | None, namespace: dict[str, Any]) -> Any:
    try:
        return text and float(text)
    except ValueError:
        return namespace.get(str(text), text)


def _line(args: Namespace, by: list[Any]) -> str:
    """The command again, without its budget and method."""
    from datacollect.core.words import quote

    words = [args.frame, "--target", quote(args.target)] if args.frame else []
    words += ["--by", *map(quote, by)]
    for name in ("costs", "workspace", "seed"):
        words += [f"--{name}", quote(value)] if (value := getattr(args, name)) else []
    return " ".join(["%dc acquire", *words])
