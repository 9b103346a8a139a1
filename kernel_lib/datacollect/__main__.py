"""The shell command: `datacollect validate FILE --schema SCHEMA`."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from io import TextIOWrapper

from datacollect.core.errors import InputError, StorageError
from datacollect.core.words import with_options

_STATUSES = "The exit status is 0 if all files pass, 1 on any problem, and 2 if one cannot be read."
_READING = ("--sheet", "--decimal", "--dates", "--encoding")


def _parser() -> ArgumentParser:
    parser = ArgumentParser("datacollect", description="Check tables from a shell.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    summary = "Check files against a schema."
    add = commands.add_parser(
        "validate", help=summary, description=summary, epilog=_STATUSES
    ).add_argument
    add("files", nargs="+", metavar="FILE", help="CSV, Excel, Parquet, JSON Lines, ...")
    add("--schema", required=True, help="a YAML file, as Schema.save writes it")
    add("--environment", help="such as training or serving")
    add("--json", action="store_true", help="print a JSON object per file")
    add("--sheet", help="a workbook's sheet, or a database's table")
    add("--decimal", choices=[".", ","], metavar="MARK", help="if a file leaves it open")
    add("--dates", choices=["day-first", "month-first"], help="if a file leaves it open")
    add("--encoding", help="if it is not found from the file")
    return parser


def _check(args: Namespace) -> int:
    from datacollect.improvement.validate.schemas import shell
    from datacollect.improvement.validate.schemas.schema import Schema
    from datacollect.improvement.validate.schemas.validate import validate

    schema, status = Schema.load(args.schema), 0
    options = {"decimal": args.decimal, "encoding": args.encoding}
    options["dayfirst"] = args.dates and args.dates == "day-first"
    for file in args.files:
        try:
            with warnings.catch_warnings(record=True) as doubts:
                warnings.simplefilter("always", UserWarning)
                table = shell.read_for(schema, file, args.sheet, **options)
            report = validate(table, schema, environment=args.environment)
        except InputError as error:
            _complain(error)
            status = 2
            continue
        print(shell.as_json(file, report) if args.json else shell.as_text(file, report))
        for doubt in () if report.ok else doubts:
            _complain(doubt.message)
        status = max(status, int(not report.ok))
    return status


def _complain(trouble: object) -> None:
    print(f"datacollect: {with_options(str(trouble), _READING)}", file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if isinstance(sys.stdout, TextIOWrapper):  # a log may not take every character of the data
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _check(args)
    except (InputError, StorageError) as error:
        _complain(error)
        return 2


if __name__ == "__main__":
    sys.exit(main())
