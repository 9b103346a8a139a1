"""Write a whole file or leave what was there."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from uuid import uuid4

from datacollect.core.errors import StorageError


def write_whole(path: str | PathLike[str], content: str | bytes) -> None:
    """Text is written as UTF-8."""
    with replacing(Path(path).expanduser()) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden draft to write, which takes the place of `path` if nothing goes wrong."""
    draft = path.with_name(f".{uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with suppress(OSError):  # a private file stays so
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as error:
        raise StorageError(
            f"Cannot write {str(path)!r} ({error.strerror}). Check the folder and its free space."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
