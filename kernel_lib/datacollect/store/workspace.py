"""Where a workspace is, and how its folders are named."""

import os
import re
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from platformdirs import user_data_path

from datacollect.core.errors import StorageError
from datacollect.core.writing import write_whole

LOG_FOLDERS = ("tasks", "matches", "people", "cleanings", "purchases", "extractions")
_FOLDERS = (*LOG_FOLDERS, "history", "cache", "lake/notes", "lake/fetched")


def locate(workspace: str | os.PathLike[str] | None) -> Path:
    """The given folder, else `.datacollect` beside the notebook or in the working directory."""
    if workspace is not None:
        return _closed(Path(workspace).expanduser().resolve())
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))  # set by Jupyter Server
    beside = notebook.is_absolute() and notebook.parent.is_dir()
    return _closed((notebook.parent if beside else Path.cwd()).resolve() / ".datacollect")


def _closed(workspace: Path) -> Path:
    """A link in someone else's workspace could have any file of yours read, or written to."""
    places = [workspace / name for name in ("lake", *_FOLDERS)]
    for name in _FOLDERS:
        _require_inside(workspace, places)
        walk = os.walk(workspace / name)
        places = [Path(top, one) for top, folders, files in walk for one in (*folders, *files)]
    _require_inside(workspace, places)
    return workspace


def _require_inside(workspace: Path, places: list[Path]) -> None:
    for link in filter(os.path.islink, places):
        if not (target := Path(os.path.realpath(link))).is_relative_to(workspace.resolve()):
            raise StorageError(
                f"{str(link)!r} is a link out of the workspace, to {str(target)!r}, so the "
                "workspace is not opened. Delete the link, or put a copy in its place."
            )


def data_folder() -> Path:
    """The user's own, for what cannot be computed again and must not be handed on."""
    return Path(os.environ.get("DATACOLLECT_DATA") or user_data_path("datacollect"))


def digest(*parts: object) -> str:
    """A file's name for something that is noted in the data folder."""
    return blake2b("".join(map(ascii, parts)).encode(), digest_size=16).hexdigest()


def leave_note(path: Path) -> None:
    """An empty file. Where none can be written, the user is asked again."""
    with suppress(StorageError):
        write_whole(path, b"")


def is_noted(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  (it never raises)


def file_name(name: str) -> str:
    """A name that is safe on any file system, and differs wherever `name` does.

    >>> file_name("../Spam?")
    'spam-acad8708'
    """
    readable = re.sub(r"[^a-z0-9@]+", "-", name.lower()).strip("-")[:40] or "x"
    return f"{readable}-{blake2b(name.encode(), digest_size=4).hexdigest()}"


def task_folder(workspace: Path, name: str) -> Path:
    return workspace / "tasks" / file_name(name)


def task_folders(workspace: Path) -> list[Path]:
    return sorted(folder for folder in workspace.glob("tasks/*") if folder.is_dir())
