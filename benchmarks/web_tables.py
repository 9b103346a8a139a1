"""`dc.extract_tables` beside `pandas.read_html`, and `dc.infer_wrapper`, on real manuals.

python benchmarks/web_tables.py tables PAGES
python benchmarks/web_tables.py wrappers PAGES
python benchmarks/web_tables.py scale

PAGES holds postgresql/ and valgrind/ (the HTML of Debian's postgresql-doc-15 and valgrind),
rust/ (that of `rustup component add rust-docs`) and nodejs/ (its API pages). pandas needs lxml.
"""

import random
import re
import sys
from contextlib import suppress
from io import StringIO
from pathlib import Path

import datacollect as dc
import pandas as pd
from selectolax.lexbor import LexborHTMLParser
from stopwatch import fastest, timed

MANUALS = {
    "PostgreSQL": "postgresql",
    "Valgrind": "valgrind",
    "rustc": "rust/rustc",
    "Node": "nodejs",
}
WHOLE = ("print", "all")  # a manual again, on one page
# What the manuals' generators, DocBook and mdBook, say that a table is.
DATA = "table.table, table.informaltable, .table-wrapper > table"
LAYOUT = "table[summary^=Navigation], table.nav, table.blockquote, table.simplelist"
SITES = {
    "Rust intrinsics": (
        "rust/core/arch/x86_64/fn._mm_*.html",
        ["h1 .fn", "pre.item-decl", ".item-info .portability", ".top-doc .docblock > p"],
    ),
    "PostgreSQL commands": (
        "postgresql/sql-[acd]*.html",
        [".refnamediv h2", ".refnamediv p", ".refsynopsisdiv pre"],
    ),
    "PostgreSQL catalogs": (
        "postgresql/catalog-pg-*.html",
        ["h2.title", "p.title", "p.column_definition .structfield", "p.column_definition .type"],
    ),
}


def read_html(markup, **options):
    with suppress(ValueError):  # no table
        return pd.read_html(StringIO(markup), flavor="lxml", **options)
    return []


READERS = {
    "tables": lambda pages: dc.extract_tables(pages, lists=False),
    "with lists": dc.extract_tables,
    "pandas": lambda pages: [table for page in pages for table in read_html(page)],
}


def letters(value):
    return "" if pd.isna(value) else re.sub(r"[\s;\u200b]", "", str(value))


def same_cells(markup):
    ours = dc.extract_tables(markup, lists=False, typed=False)[:1]
    width = read_html(markup)[0].shape[1]
    theirs = read_html(markup, converters=dict.fromkeys(range(width), str), keep_default_na=False)
    cells = [[[*map(letters, row)] for row in t.to_numpy(object)] for t in (*ours, theirs[0])]
    return cells[0] == cells[-1] and bool(ours)


def tables(folder):
    for name, place in MANUALS.items():
        files = [f for f in sorted((folder / place).rglob("*.html")) if f.stem not in WHOLE]
        pages = [file.read_text(encoding="utf-8", errors="replace") for file in files]
        pages = [re.sub(r"<\?xml.*?>", "", page) for page in pages if "<table" in page]
        print(f"{name}: {len(pages)} pages")
        for way, read in READERS.items():
            print(f"  {way}: {len(read(pages))} frames in {fastest(read, pages):.3f} s")
        for kind, selector in (("data", DATA), ("layout", LAYOUT)):
            found = [{t.mem_id: t.html for t in LexborHTMLParser(p).css(selector)} for p in pages]
            alone = [table for page in found for table in page.values()]
            bare = [re.sub(r' (class|id|summary|role)="[^"]*"', "", table) for table in alone]
            flat = [re.sub(r"</?thead>", "", re.sub(r"(</?t)h\b", r"\1d", t)) for t in bare]
            kept = [sum(bool(dc.extract_tables(t, lists=False)) for t in ts) for ts in (bare, flat)]
            print(f"  {len(alone)} {kind}: kept {kept[0]} without classes, {kept[1]} without <th>")
            print(f"    pandas keeps {sum(bool(read_html(table)) for table in alone)}")
            if kind == "data":
                wide = [t for t in flat if re.search(r"</td>\s*<td", t)]
                found = sum(bool(dc.extract_tables(t, lists=False)) for t in wide)
                print(f"    {found} without <th> of the {len(wide)} with several columns")
                print(f"    same cells as pandas in {sum(map(same_cells, alone))}")


def truth_of(file, selectors):
    tree = LexborHTMLParser(file.read_text(encoding="utf-8"))
    return [letters(node.text()) if (node := tree.css_first(s)) else "" for s in selectors]


def wrappers(folder):
    """For each selector, the share of unseen pages on which some one column has its first match."""
    for name, (pattern, selectors) in SITES.items():
        files = sorted(folder.glob(pattern))
        random.Random(0).shuffle(files)
        unseen = files[20:120]
        truth = pd.DataFrame([truth_of(file, selectors) for file in unseen], map(str, unseen))
        for n in (3, 20):
            wrapper, seconds = timed(dc.infer_wrapper, files[:n])
            frames = [wrapper.apply(unseen, part).drop_duplicates("page") for part in wrapper.parts]
            read = pd.concat([f.set_index("page").reindex(truth.index) for f in frames], axis=1)
            read = read.astype(object).map(letters)
            right = [f"{read.eq(truth[at], axis=0).mean().max():.2f}" for at in truth]
            sizes = f"{len(wrapper.fields)} fields, {len(wrapper.questions)} doubtful"
            print(f"{name}, {n} pages, {len(unseen)} unseen: {right}; {sizes}; {seconds:.2f} s")


def scale():
    for rows in (10_000, 100_000):
        body = "".join(f"<tr><td>item {n}<td>{n}<td>{n / 7:.2f}<td><a>x</a>" for n in range(rows))
        page = f"<table><tr><th>a<th>b<th>c<th>d{body}</table>"
        ours, theirs = fastest(dc.extract_tables, page), fastest(read_html, page)
        print(f"{rows:,} rows: {ours:.3f} s, pandas {theirs:.3f} s")


if __name__ == "__main__":
    dc.extract_tables("<table><tr><th>a<tr><td>1"), read_html("<table><tr><td>1")  # imports
    {"tables": tables, "wrappers": wrappers, "scale": scale}[sys.argv[1]](*map(Path, sys.argv[2:]))
