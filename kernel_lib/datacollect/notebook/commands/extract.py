"""Make tables out of logs, saved pages and text, and see where each value came from.

%dc extract server.log
found = %dc extract saved/report.html
%dc extract saved/products --as wrapper
%dc extract articles --column body
%dc extract articles --seeds seeds
%dc extract articles --as pairs --types PERSON ORG

A source is a file, a folder of saved pages, or a variable. An address is never fetched.
found.data is the first table, found.tables has them all, and answers are kept in the workspace.
"""

from argparse import ArgumentParser, Namespace

from IPython.core.interactiveshell import InteractiveShell

KINDS = ("log", "tables", "wrapper", "facts", "pairs")


def arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help="a variable, a folder, or files")
    add("--as", dest="kind", choices=KINDS, metavar="KIND", help="%(choices)s (default: a guess)")
    add(
        "--column",
        "--text",
        metavar="COLUMN",
        help="the one with the text, if the source is a table",
    )
    add("--method", metavar="NAME", help="of facts: its name, or a variable with a dc.method(...)")
    add("--seeds", metavar="VARIABLE", help='facts to grow from, as in {"city": ["Oslo", "Lima"]}')
    add("--types", nargs="+", metavar="LABEL", help="of pairs: spaCy's labels for the two names")
    add("--user", help="the author of your answers")
    add("--workspace", metavar="FOLDER", help="where answers and added tables are kept")


def run(args: Namespace, shell: InteractiveShell) -> object:
    from datacollect.notebook.extract.request import extraction_for
    from datacollect.notebook.extract.service import Extractor
    from datacollect.notebook.view import show

    extraction = extraction_for(args, shell.user_ns)
    show(Extractor(extraction))
    return extraction
