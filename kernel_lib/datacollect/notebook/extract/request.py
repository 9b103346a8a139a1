"""From a `%dc extract` line to the material that it means."""

import getpass
import re
from argparse import Namespace
from collections.abc import Mapping
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from datacollect.acquisition.extract.logs.source import is_log
from datacollect.acquisition.extract.pages.page import SUFFIXES
from datacollect.acquisition.extract.pages.tables import extract_tables
from datacollect.core.errors import InputError
from datacollect.core.frames import as_frame, require_columns
from datacollect.core.reading.read_table import naming, suffix_of
from datacollect.core.reading.text import text_of
from datacollect.core.registry import Method, name_of
from datacollect.notebook.current import current
from datacollect.notebook.extract.extraction import Extraction
from datacollect.notebook.extract.facts import Facts
from datacollect.notebook.extract.logs import Log
from datacollect.notebook.extract.material import Material, Source
from datacollect.notebook.extract.pages import Tables, Templated
from datacollect.notebook.tables import column_named, is_table, variable_named
from datacollect.store.workspace import locate

_MATERIALS: dict[str, type[Material]] = {"log": Log, "tables": Tables, "wrapper": Templated}
_LOGGED = re.compile(r"\d\d:\d\d:\d\d|^\W*\d{4}|\b(INFO|WARN|WARNING|ERROR|DEBUG)\b|\w=\w")
_HEAD = 10_000  # characters that show what a text is


def extraction_for(args: Namespace, namespace: Mapping[str, Any]) -> Extraction:
    source = _source(args.sources, namespace)
    column = None
    if args.column:
        if not is_table(source.value):
            raise InputError(f"--column needs a table, and {source.name} is none. Leave it out.")
        column = column_named(source.value, args.column)
        require_columns(frame := as_frame(source.value), [column])
        texts = Source(frame[column], f"{source.code}[{column!r}]", source.name)
    else:
        texts = source
    implied = "pairs" if args.types else "facts" if args.method or args.seeds else None
    kind = args.kind or implied or _guess(texts.value)
    if args.types and kind != "pairs":
        raise InputError(f"--types is for pairs. Leave it out with --as {kind}.")
    if kind == "facts":
        material: Material = _facts(source, column, args, namespace)
    elif args.method or args.seeds:
        raise InputError(f"--method and --seeds are for facts. Leave them out with --as {kind}.")
    elif kind == "pairs":
        from datacollect.notebook.extract.pairs import Pairs

        material = Pairs(_opened(source), column, args.types)
    elif is_table(texts.value):
        raise InputError(f"{source.name} is a table. Name its column of text with --column.")
    elif kind == "log" and len(args.sources) > 1:
        raise InputError("Logs are read one at a time. Name one, or add --as facts for prose.")
    else:
        material = _MATERIALS[kind](texts)
    task = current.discover()
    workspace = locate(args.workspace or (task.workspace if task else None))
    return Extraction(material, workspace, args.user or getpass.getuser())


def _source(words: list[str], namespace: Mapping[str, Any]) -> Source:
    if len(words) == 1 and words[0] in namespace:
        return Source(namespace[words[0]], words[0], words[0])
    for word in words:
        if re.match(r"\w{2,}://", word):
            raise InputError(f"{word} is an address, and nothing is fetched. Save it as a file.")
        if not Path(word).expanduser().exists():
            raise InputError(f"{word!r} is no variable, file or folder. Check the name.")
    if words[1:]:
        return Source([Path(word) for word in words], repr(words), f"{len(words)} files")
    return Source(Path(words[0]), repr(words[0]), Path(words[0]).resolve().name)


def _samples(value: Any) -> list[Any]:
    if isinstance(value, str | bytes | PathLike) or not hasattr(value, "__len__"):
        return [value]
    return list(islice(value.values() if isinstance(value, Mapping) else value, 50))


def _guess(value: Any) -> str:
    if is_table(value):
        return "facts"
    samples = _samples(value)
    first = samples[0] if samples else ""
    if isinstance(first, PathLike) or (
        isinstance(first, str) and re.fullmatch(r"\S{1,250}", first)
    ):
        path = Path(first).expanduser()
        if path.is_dir() or suffix_of(path.name) in SUFFIXES:
            return "tables"
        if is_log(path.name):
            return "log"
        if path.is_file():
            with naming(path), path.open(encoding="utf-8", errors="replace") as file:
                samples = [file.read(_HEAD)]
    head = "\n".join(sample[:_HEAD] for sample in samples if isinstance(sample, str))
    if re.match(r"\W*<(!|\?xml|[a-zA-Z]\w*[\s>])", head):
        return "tables"
    lines = [line for line in head.splitlines() if line[:1].strip()]
    return "log" if 2 * sum(bool(_LOGGED.search(line)) for line in lines) >= len(lines) else "facts"


def _facts(source: Source, column: Any, args: Namespace, namespace: Mapping[str, Any]) -> Facts:
    held = namespace.get(args.method)
    method = held if isinstance(held, Method) else args.method or ("nell" if args.seeds else "auto")
    given = dict(method.options) if isinstance(method, Method) else {}
    written = [f"{name}={args.method}.options[{name!r}]" for name in given if name != "rounds"]
    if args.seeds:
        if name_of(method) != "nell" or "seeds" in given:
            raise InputError("--seeds is for a method nell that has none. Leave out --method.")
        method = Method("nell", given | {"seeds": variable_named(namespace, args.seeds)})
        written.append(f"seeds={args.seeds}")
    if not is_table(source.value) and _guess(source.value) == "tables":
        if name_of(method) != "yago":
            raise InputError("A page's facts come from its infoboxes. Add --method yago.")
        code = f"dc.extract_tables({source.code})"
        source = Source(extract_tables(source.value), code, source.name)
    else:
        source = _opened(source)
    return Facts(source, column, method, ", ".join(written))


def _opened(source: Source) -> Source:
    """Files as their texts. Anything else stays as it is."""
    if not any(isinstance(one, PathLike) for one in _samples(source.value)):
        return source
    several = not isinstance(source.value, PathLike)
    files = list(source.value) if several else [source.value]
    listed = source.code if several else f"[{source.code}]"
    code = f'{{str(f): open(f, encoding="utf-8").read() for f in {listed}}}'
    return Source({str(file): _text(Path(file)) for file in files}, code, source.name)


def _text(path: Path) -> str:
    with naming(path):
        return text_of(path.expanduser())
