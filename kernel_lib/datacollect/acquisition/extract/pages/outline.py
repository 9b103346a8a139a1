"""A part of a page as plain text, and a tree of where each element lies in that text."""

import re
from collections.abc import Iterable, Iterator

from selectolax.lexbor import LexborNode

Span = tuple[int, int]
TEXT = "-text"
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
CELLS = ("td", "th")
_BLOCKS = (
    "address article aside blockquote body br caption center dd details div dl dt fieldset "
    "figcaption figure footer form header hr legend li main ol p pre section summary table tbody "
    "tfoot thead tr ul"
)
# What follows an element in the text. One that is not here runs on in its line.
ENDINGS = dict.fromkeys([*_BLOCKS.split(), *HEADINGS], "\n") | dict.fromkeys(CELLS, "\t")
BREAK = "\ufdd0"  # marks the end of a line in a parsed page; Unicode gives it to no text
_SPACES = re.compile("  +")
_LINES = re.compile(r"(?<=[.,;:!?])\s*\n\s*|(\s*\n\s*)")
_NO_CHILDREN: list["Node"] = []


class Node:
    """An element, or a stretch of text."""

    __slots__ = ("children", "element", "end", "start", "tag")

    def __init__(self, tag: str, start: int, element: LexborNode) -> None:
        self.tag, self.element = tag, element
        self.start = self.end = start
        self.children = _NO_CHILDREN if tag == TEXT else list[Node]()

    def get(self, attribute: str) -> str:
        return "" if self.tag == TEXT else self.element.attrs.get(attribute) or ""

    def below(self) -> Iterator["Node"]:
        """Itself and every element in it, in the page's order."""
        stack = [self]
        while stack:
            yield (node := stack.pop())
            for child in reversed(node.children):
                if child.tag != TEXT:
                    stack.append(child)


class Outline:
    """`text` has a line per block, and a tab after each cell."""

    def __init__(self, top: LexborNode) -> None:
        self.root = node = Node(top.tag or "", 0, top)
        pieces: list[str] = []
        size, last, above, at = 0, "\n", list[Node](), top.first_child
        while at is not None or above:
            piece = ""
            if at is None:
                node.end, piece = size, ENDINGS.get(node.tag, "")
                if piece == last == "\n":
                    piece = ""
                at, node = node.element.next, above.pop()
            elif (tag := at.tag) == TEXT:
                piece = collapsed(at.text_content or "")
                if last in " \t\n":
                    piece = piece.lstrip(" ")
                if piece and piece != " ":
                    node.children.append(words := Node(TEXT, size, node.element))
                    words.end = size + len(piece)
                at = at.next
            elif not tag or tag[0] == "-":  # a comment
                at = at.next
            else:
                if last not in "\t\n" and tag in ENDINGS:
                    piece = "\n"
                node.children.append(child := Node(tag, size + len(piece), at))
                above.append(node)
                node, at = child, at.first_child
            if piece:
                pieces.append(piece)
                size, last = size + len(piece), piece[-1]
        self.root.end, self.text = size, "".join(pieces)

    def read(self, start: int, end: int) -> str:
        return one_value(self.text[start:end])


def collapsed(text: str, breaks: str = "") -> str:
    """With one space for each run of them, and without what is not printed."""
    text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
    text = _SPACES.sub(" ", text.replace("\xa0", " "))
    if text.isascii():
        return text
    return (
        text.replace("\xad", "").replace("\u200b", "").replace("\ufeff", "").replace(BREAK, breaks)
    )


def one_value(text: str) -> str:
    """With a semicolon between its lines."""
    text = text.strip()
    if "\n" in text or "\t" in text:
        lines = (" ".join(line.split()) for line in text.split("\n"))
        return _LINES.sub(lambda gap: "; " if gap[1] else " ", "\n".join(filter(None, lines)))
    return text


def linked_share(nodes: Iterable[Node]) -> float:
    """How many of their characters are in links."""
    linked = total = 0
    stack = [(node, False) for node in nodes]
    while stack:
        node, inside = stack.pop()
        if node.tag == TEXT:
            total += node.end - node.start
            linked += inside * (node.end - node.start)
        inside = inside or (node.tag == "a" and bool(node.get("href")))
        stack += [(child, inside) for child in node.children]
    return linked / total if total else 1.0
