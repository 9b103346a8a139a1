"""Saved pages and strings of markup, parsed as a browser would but with nothing fetched or run."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from selectolax.lexbor import LexborHTMLParser, LexborNode

from datacollect.acquisition.extract.pages.outline import ENDINGS
from datacollect.core.errors import InputError
from datacollect.core.progress import chunks
from datacollect.core.reading.read_table import naming, suffix_of
from datacollect.core.reading.text import text_of

SUFFIXES = (".html", ".htm", ".xhtml")
MOST_BYTES = 100_000_000
MOST_DEPTH = 2000
_UNSEEN = (
    "script, style, template, noscript, svg > *, iframe, select, button, nav, [role=navigation], "
    '[hidden]:not([hidden=until-found]), [style*="display:none" i], [style*="display: none" i], '
    'span[style*="visibility:hidden" i], span[style*="visibility: hidden" i], .headerlink, '
    'sup > a[href*="#"], a[href*="#"] > sup, '  # footnote marks
    "sup.reference, ol.references, .mw-editsection, .sortkey, .navbox"  # MediaWiki's
)
_STRUCK = "td del, td s, td strike"
_DECLARED = re.compile(rb"""(?i)<meta[^>]+charset\s*=\s*["']?(?!utf)\w""")
_SCOPES, _ITEMS = {b"table", b"ul", b"ol", b"dl"}, {b"td", b"th", b"li", b"dd"}
_SLASH = ord("/")
_NESTING = re.compile(
    rb"<(/?(?:table|ul|ol|dl|div|span|section|article|blockquote|center|font|b|i|u|em|strong|small)"
    rb"|td|th|li|dd)[\s>]"
)


@dataclass(frozen=True)
class Page:
    name: str
    source: str | Path  # markup, or the file that holds it

    def parse(self) -> LexborHTMLParser:
        """The page without its scripts, menus, footnote marks and hidden parts."""
        if isinstance(self.source, str):
            return _parsed(self.source)
        with naming(self.source):
            return _parsed(_content(self.source))


def pages_of(html: Any) -> list[Page]:
    """Markup, a file or a folder; a list of those; or a dict or Series that names each."""
    if isinstance(html, str | os.PathLike):
        html = [html]
    if isinstance(html, bytes) or not isinstance(html, Iterable) or hasattr(html, "columns"):
        raise InputError(
            f"The pages are a {type(html).__name__}. Pass markup as text, the path of a saved page "
            "or of a folder, or a list of those."
        )
    if isinstance(html, pd.Series):
        html = html.astype(object).where(html.notna(), "")
    named = isinstance(html, Mapping) or hasattr(html, "items")
    items = html.items() if named else enumerate(html)
    return [page for name, item in items for page in _pages(str(name), item)]


def each(pages: list[Page]) -> Iterator[Page]:
    return (pages[step.start] for step in chunks(len(pages), 1, "Reading pages"))


def _pages(name: str, item: object) -> list[Page]:
    if isinstance(item, str) and ("<" in item or not item.strip()):
        return [Page(name, item)]
    if not isinstance(item, str | os.PathLike):
        raise InputError(f"Page {name} is a {type(item).__name__}. Pass markup or a file's path.")
    text = os.fspath(item)
    if re.match(r"\s*\w{2,}://", text):
        raise InputError(
            f"{text[:200]} is an address, and nothing is fetched. Save the page first."
        )
    path = Path(os.path.expanduser(text))  # noqa: PTH111  (unlike Path's, these never raise)
    if os.path.isfile(path):  # noqa: PTH113
        return [Page(text, path)]
    if not os.path.isdir(path):  # noqa: PTH112
        raise InputError(f"{text[:200]!r} is neither markup nor a file or folder. Check the path.")
    if not (files := saved_pages(path)):
        raise InputError(f"{text!r} holds no .html file. Name a folder of saved pages.")
    return [Page(file.as_posix(), file) for file in files]


def saved_pages(folder: Path) -> list[Path]:
    """Not those in hidden folders, nor the frames that a browser saves in NAME_files."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name[0] != "." and not name.endswith("_files")]
        found += [Path(parent, n) for n in names if n[0] != "." and suffix_of(n) in SUFFIXES]
    return sorted(file for file in found if file.is_file())


def _content(path: Path) -> str | bytes:
    """A file's text, or its bytes if they are no UTF-8 and it declares what they are."""
    _require_small(path.stat().st_size)
    with pa.input_stream(path) as stream:
        raw: bytes = stream.read()
    if _DECLARED.search(raw, 0, 1024) and raw.decode(errors="ignore").encode() != raw:
        return raw
    try:
        return text_of(path)
    except InputError:
        raise InputError(
            "It is not text in one encoding. Open it in a browser, and save it as HTML."
        ) from None


def _parsed(content: str | bytes) -> LexborHTMLParser:
    markup = content if isinstance(content, str) else content.decode("latin-1")
    _require_small(len(markup))
    if "\0" in markup:
        raise InputError("The page is binary, not text. Save it as HTML.")
    if re.match(r"(?i)(From: <Saved by|MIME-Version:)", markup):
        raise InputError("The page is an MHTML archive. Save it as 'Webpage, HTML only'.")
    _require_shallow(markup)
    tree = LexborHTMLParser(content, encoding=True)
    # A page may hide all of itself until a script runs, and a header may be a sort button.
    spared = {node.mem_id for node in tree.css("th button")}
    for node in [*tree.css(_UNSEEN), *filter(_is_replaced, tree.css(_STRUCK))]:
        if node.mem_id not in spared and node.tag not in ("html", "body"):
            spared.add(node.mem_id)
            node.decompose(recursive=False)
    for power in list(filter(_is_power, tree.tags("sup"))):  # 10<sup>3</sup> is not 103
        power.insert_before("^")
    return tree


def _is_power(sup: LexborNode) -> bool:
    """Whether it is a number, and follows a digit in its line."""
    node, before = sup, ""
    while not before:
        if earlier := node.prev:
            node, before = earlier, earlier.text()
        elif (parent := node.parent) and parent.tag != "sup":
            node = parent
        else:
            return False
        if node.tag in ENDINGS:
            return False
    return before[-1].isdecimal() and sup.text().strip().lstrip("-\u2212").isdecimal()


def _is_replaced(struck: LexborNode) -> bool:
    """Whether other text is beside it, as the new price is beside the old."""
    for way in ("next", "prev"):
        near = getattr(struck, way)
        if near and not near.text().strip():
            near = getattr(near, way)
        if near and near.text().strip():
            return True
    return False


def _require_small(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(f"The page is over {MOST_BYTES // 10**6} MB. Split it.")


def _require_shallow(markup: str) -> None:
    """The parser's time grows with the square of the depth, so that is estimated beforehand."""
    if markup.count("<") <= MOST_DEPTH:
        return
    depth, scopes = 0, list[int]()
    for tag in _NESTING.findall(markup.encode(errors="replace").lower()):
        if tag in _ITEMS:  # ends whatever the item before it left open
            depth = scopes[-1] if scopes else depth
        elif tag[0] == _SLASH:
            depth = scopes.pop() - 1 if tag[1:] in _SCOPES and scopes else max(depth - 1, 0)
        elif (depth := depth + 1) > MOST_DEPTH:
            raise InputError(
                f"The page nests elements over {MOST_DEPTH:,} deep. Close its tags, or open it in "
                "a browser and save it again."
            )
        elif tag in _SCOPES:
            scopes.append(depth)
