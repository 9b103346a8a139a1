"""A file's text."""

import codecs
import re
from itertools import islice
from pathlib import Path

import pyarrow as pa

from datacollect.core.errors import InputError
from datacollect.core.limits import require_within

# A table has few words to judge by, so the commonest encodings get a head start.
_FAVORED = {"cp1252": 1.3, "mac-roman": 1.25}
_ENCODINGS = [
    *_FAVORED,
    *("utf-16", "utf-16-le", "utf-16-be", "iso8859-2", "koi8-r", "cp866"),
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp932", "euc_jis_2004", "gb18030", "big5hkscs", "cp949"),
]
_MOST_BYTES, _BLOCK = 4_000_000_000, 2**24
_SAMPLE_LINES = 1000
_PLAIN_BYTES = 2000


def text_of(path: Path, encoding: str | None = None) -> str:
    return utf8_of(path, encoding).decode()


def utf8_of(path: Path, encoding: str | None = None) -> bytes:
    """The text in UTF-8, as Arrow takes it."""
    data = _bytes_of(path)
    try:
        if encoding:
            data = data.decode(encoding).encode()
        elif not data.isascii():
            data.decode()
    except (LookupError, UnicodeError) as error:
        if encoding or not isinstance(error, UnicodeDecodeError):
            raise InputError(f"It is not in {encoding!r} ({error}). Pass another.") from None
        data = _legacy(data, error.start).encode()
    if b"\0" in data:
        raise _no_text()
    return data.removeprefix(codecs.BOM_UTF8)


def _bytes_of(path: Path) -> bytes:
    """The size of a compressed file shows only as it is read."""
    remedy = "Save it as Parquet, or in parts."
    with pa.input_stream(path) as stream:
        if stream.seekable():
            require_within(stream.size(), _MOST_BYTES, "bytes of text", remedy)
            return stream.read()
        blocks: list[bytes] = []
        while block := stream.read(_BLOCK):
            blocks.append(block)
            require_within(sum(map(len, blocks)), _MOST_BYTES, "bytes of text or more", remedy)
    return b"".join(blocks)


def _legacy(raw: bytes, first: int) -> str:
    """Bytes that are no UTF-8 from `first` on."""
    import chardet

    sample = _sample(raw)
    lenient = sample.decode(errors="replace")
    if len(re.findall("[^\0-\x7f\ufffd]", lenient)) > 2 * lenient.count("\ufffd") > 0:
        line = raw.count(b"\n", 0, first) + 1
        raise InputError(f"It is UTF-8, but line {line} is not. Retype that line's accents.")
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, include_encodings=_ENCODINGS, compat_names=False
    )
    scores = {g["encoding"]: g["confidence"] for g in guesses if g["encoding"]}
    if "cp1252" in scores and re.search(rb"[a-z][\xc0-\xde][a-z]", sample):
        scores["cp1252"] *= 0.9  # a capital inside a word, which the detector does not weigh
    try:
        return raw.decode(max(scores, key=lambda name: scores[name] * _FAVORED.get(name, 1)))
    except ValueError:
        raise _no_text() from None


def _sample(raw: bytes) -> bytes:
    """What shows the language: lines with accents, a few without, and no runs of figures."""
    if b"\0" in raw[:_PLAIN_BYTES]:  # UTF-16, or no text
        return raw[:_PLAIN_BYTES]
    lines = raw.splitlines()
    plain = b"\n".join(line for line in lines[:_SAMPLE_LINES] if line.isascii())[:_PLAIN_BYTES]
    accented = islice((line for line in lines if not line.isascii()), _SAMPLE_LINES)
    return re.sub(rb"[\0-?]{4,}", b" ", b"\n".join([plain, *accented]))


def _no_text() -> InputError:
    return InputError("It is not text in a common encoding. Save it as CSV, or pass encoding=.")
