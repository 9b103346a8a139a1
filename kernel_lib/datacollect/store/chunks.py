"""Bytes named by their hash, so that what is stored twice takes room once."""

import os
import re
import shutil
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from datacollect.core.errors import StorageError
from datacollect.core.writing import replacing, write_whole

MOST_BYTES = 10 * 10**9  # of all of a user's tasks
_LEAST_FREE = 200 * 10**6  # left on the disk for labels, which cannot be had again


def name_of(content: bytes) -> str:
    return blake2b(content, digest_size=20).hexdigest()


class Chunks:
    """A file is whole or absent, and two writers of one name write the same bytes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, name: str) -> bool:
        return os.path.isfile(self._path(name))  # noqa: PTH113  (False where it may not be read)

    def put(self, content: bytes) -> str:
        """A damaged file of this name is mended."""
        path = self._path(name := name_of(content))
        with suppress(OSError):
            if path.read_bytes() == content:
                return name
        self._write(path, content)
        return name

    def get(self, name: str) -> bytes:
        path = self._path(name)
        try:
            content = path.read_bytes()
        except OSError as error:
            raise StorageError(
                f"Cannot read {str(path)!r} ({error.strerror}). Check its permissions."
            ) from error
        if name_of(content) != name:
            raise StorageError(f"{str(path)!r} is damaged. Delete it, or restore it from a copy.")
        return content

    def _write(self, path: Path, content: bytes) -> None:
        write_whole(path, content)

    def _path(self, name: str) -> Path:
        if not re.fullmatch("[0-9a-f]{40}", name):
            raise StorageError(f"{name!r} names no stored table. Restore the workspace's history.")
        return self.folder / name


class OwnChunks(Chunks):
    """One task's, in a private folder beside those of the user's other tasks.

    The limit holds from the first write of each object, so a table that is begun is finished.
    """

    _begun = False

    def _write(self, path: Path, content: bytes) -> None:
        with replacing(path) as draft:
            if not self._begun:
                self._begin()
            if shutil.disk_usage(self.folder).free < len(content) + _LEAST_FREE:
                raise StorageError(f"The disk of {str(self.folder)!r} is nearly full. Make room.")
            draft.touch(mode=0o600)
            draft.write_bytes(content)

    def _begin(self) -> None:
        self.folder.chmod(0o700)
        size = 0
        for file in self.folder.parent.glob("*/*"):
            with suppress(FileNotFoundError):  # another kernel's draft
                size += file.stat().st_size
        if size >= MOST_BYTES:
            raise StorageError(
                f"Your stored tables take {size / 10**9:.1f} GB, and {MOST_BYTES / 10**9:g} GB are "
                f"kept. Use task.forget_tables(), or delete some in {str(self.folder.parent)!r}."
            )
        self._begun = True
