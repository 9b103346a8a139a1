"""Compare how groups are treated by the task's model, by any predictions, or by labels alone.

%dc fairness
%dc fairness --by sex race --favorable no
%dc fairness --labels
audit = %dc fairness loans --target default --pred score --by sex --favorable 0

A task's model is judged on held-out rows only. Of a table, give --target, --pred or both.
"""

from argparse import ArgumentParser, Namespace

from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError
from datacollect.notebook.current import current_task, is_task
from datacollect.notebook.tables import column_named, table_named

_OPTIONS = ("positive", "favorable", "reference", "threshold", "tolerance")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("frame", nargs="?", metavar="FRAME", help="a table's variable; without it, the task")
    add("--by", nargs="+", metavar="COLUMN", help="default: the task's sensitive columns")
    add("--target", metavar="COLUMN", help="the table's true outcomes")
    add("--pred", metavar="COLUMN", help="its predicted classes, scores or quantities")
    add("--features", nargs="+", metavar="COLUMN", help="its inputs (default: all the rest)")
    add("--labels", action="store_true", help="audit the task's labels, not its model")
    add("--positive", metavar="CLASS", help="what scores and true positives are about")
    add("--favorable", metavar="CLASS", help="the outcome that people would want")
    add("--reference", nargs="+", metavar="VALUE", help="the group that gaps are measured from")
    add("--weights", metavar="COLUMN", help="each row's sample weight")
    add("--threshold", type=float, metavar="SCORE", help="where the slider starts (default: 0.5)")
    add("--tolerance", type=float, metavar="GAP", help="the largest you accept (default: 0.05)")
    add("--admissible", nargs="+", metavar="COLUMN", help="what may fairly decide the outcome")


def run(args: Namespace, shell: InteractiveShell) -> object:
    from datacollect.core.frames import as_frame, private_copy, require_columns
    from datacollect.notebook.fairness.service import Dashboard
    from datacollect.notebook.fairness.sources import Source, TableSource, TaskSource
    from datacollect.notebook.view import show

    namespace = shell.user_ns
    task = current_task() if args.frame is None else namespace.get(args.frame)
    if is_task(task):
        table = task.data
    else:
        table = private_copy(as_frame(table_named(namespace, args.frame)))

    def columns(words: list[str] | None) -> list:
        named = [column_named(table, word) for word in words or []]
        require_columns(table, named)
        return named

    target, pred, weights = (
        None if word is None else columns([word])[0]
        for word in (args.target, args.pred, args.weights)
    )
    source: Source
    if is_task(task):
        if args.target or args.pred or args.features:
            raise InputError("--target, --pred and --features are a table's. Name the table first.")
        source = TaskSource(task, namespace, columns(args.by), args.labels)
    elif not args.by or not (args.target or args.pred) or args.labels:
        raise InputError(
            f"Give the groups with --by, and --target, --pred or both, as in: "
            f"%dc fairness {args.frame} --target COLUMN --by COLUMN. --labels is for a task."
        )
    else:
        features = columns(args.features) or None
        source = TableSource(table, args.frame, target, pred, columns(args.by), features)
    options = {name: getattr(args, name) for name in _OPTIONS} | {"weights": weights}
    dashboard = Dashboard(source, options, columns(args.admissible), namespace)
    show(dashboard)
    return dashboard.audit
