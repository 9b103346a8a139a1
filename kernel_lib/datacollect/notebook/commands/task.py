"""Start or resume a task on a table, or show the current one.

%dc task reviews --target sentiment --classes negative positive
%dc task flights --target late --time date --id flight_no
%dc task

Names with spaces or symbols go in quotes, and are taken exactly as typed. The task follows its
variable: when the table changes, the task goes on with the new one.
"""

from argparse import ArgumentParser, Namespace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from datacollect.core.errors import InputError, listing
from datacollect.notebook.current import current, current_task, is_task
from datacollect.notebook.tables import column_named, columns_of, table_named

# Listed here because the modules that define them take too long to import for a tab press.
KINDS = ("class", "number", "set", "spans")
METRICS = (
    "accuracy",
    "balanced_accuracy",
    "f1",
    "precision",
    "recall",
    "roc_auc",
    "r2",
    "mae",
    "rmse",
)

_COLUMNS = ("target", "features", "id", "time", "group", "sensitive")
_VALUES = ("classes", "positive", "favorable")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("frame", nargs="?", metavar="FRAME", help="a table's variable, or a task's")
    add("--target", metavar="COLUMN", help="what to predict; it may be absent or partly blank")
    add("--classes", nargs="+", metavar="CLASS", help="by default, the target's values")
    add("--kind", choices=KINDS, metavar="KIND", help="of the target: %(choices)s")
    add("--metric", choices=METRICS, metavar="NAME", help="%(choices)s")
    add("--features", nargs="+", metavar="COLUMN", help="what to predict it from")
    add("--id", metavar="COLUMN", help="identifies a row, even after its other values change")
    add("--time", metavar="COLUMN", help="the latest rows are held out for scoring")
    add("--group", metavar="COLUMN", help="a group's rows stay on one side of a split")
    add("--sensitive", nargs="+", metavar="COLUMN", help="kept out of the features")
    add("--positive", metavar="CLASS", help="the class that f1, precision and recall are about")
    add("--favorable", metavar="CLASS", help="the outcome that people would want")
    add("--encoder", metavar="NAME", help="for texts; tfidf needs no download")
    add(
        "--lake",
        nargs="+",
        metavar="FOLDER",
        help="tables for advice to draw columns and rows from",
    )
    add("--name", help="of the task in its workspace")
    add("--user", help="the author of your labels")
    add("--workspace", metavar="FOLDER", help="where labels are kept (default: .datacollect)")
    add("--seed", type=int, metavar="N", help="for everything random (default: 0)")


def run(args: Namespace, shell: InteractiveShell) -> object:
    from datacollect.notebook.following import FollowingTask

    options = {name: value for name, value in vars(args).items() if value is not None}
    name = options.pop("frame", None)
    if name is None and options:
        raise InputError("Name the table first, as in: %dc task FRAME --target COLUMN")
    if name is None:
        return current_task()
    if is_task(task := shell.user_ns.get(name)):
        if options:
            raise InputError(f"{name} is a task already, so it takes no options. Name a table.")
        current.use(task)
        return current_task()
    table = table_named(shell.user_ns, name)
    if "target" not in options:
        columns = listing(columns_of(table))
        raise InputError(f"Say what to predict with --target: a new column, or one of {columns}.")
    task = FollowingTask(shell.user_ns, name, **_as_in_table(options, table))
    current.use(task)
    return task


def _as_in_table(options: dict[str, Any], table: Any) -> dict[str, Any]:
    """Typed words as the table has them: a column named 3, or the class 1 or True."""
    from datacollect.core.frames import as_frame

    def convert(names: tuple[str, ...], find: Any) -> None:
        for name in set(names) & set(options):
            typed = options[name]
            options[name] = [*map(find, typed)] if isinstance(typed, list) else find(typed)

    convert(_COLUMNS, lambda text: column_named(table, text))
    if set(_VALUES) & set(options) and options["target"] in columns_of(table):
        present = as_frame(table)[options["target"]].dropna().head(100_000).tolist()
        convert(_VALUES, lambda text: _value_like(text, present))
    return options


def _value_like(text: str, present: list[Any]) -> Any:
    """A class as a number or truth value if the target holds only such, else as it was typed."""
    kinds = set(map(type, present))
    if kinds == {bool}:
        return {"true": True, "false": False}.get(text.lower(), text)
    if kinds and kinds <= {int, float}:
        for number in (int, float):
            try:
                return number(text)
            except ValueError:
                continue
    return text
