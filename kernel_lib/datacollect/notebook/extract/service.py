"""The operations that the view of an extraction calls."""

from contextlib import suppress
from threading import Thread

import pandas as pd

from datacollect.core.errors import InputError, counted
from datacollect.notebook.current import current
from datacollect.notebook.extract.excerpts import excerpt
from datacollect.notebook.extract.extraction import Extraction, spans_in
from datacollect.notebook.extract.material import PREVIEW_ROWS, Sheet
from datacollect.notebook.labeler.rows import text_of
from datacollect.notebook.service import Message, slow
from datacollect.notebook.work import Stoppable, Work

_WAIT_SECONDS = 3  # after which the cell ends, and the view shows the progress
_MOST_SHEETS, _MOST_COLUMNS, _MOST_LETTERS = 500, 40, 200


class Extractor(Stoppable):
    bundle = "extract"

    def __init__(self, extraction: Extraction) -> None:
        self._extraction, self._material = extraction, extraction._material
        self._verdicts, self._work = extraction._verdicts, Work()
        self._skipped: list[str] = []
        self._sheets: list[Sheet] | None = None  # as the view last heard of them
        self._failure: Exception | None = None
        first = Thread(target=self._start, name="datacollect-extract", daemon=True)
        first.start()
        first.join(_WAIT_SECONDS)
        if isinstance(self._failure, InputError):
            raise self._failure

    def _start(self) -> None:
        try:
            self.op_load()
        except Exception as error:  # the view's own request meets it again
            self._failure = error
        self.push({"what": "", "done": 0, "total": 0})  # which also renews the static version

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        sheets, name = self._sheets, self._material.source.name
        if not sheets:
            return f"{name}: not read yet" if sheets is None else self._material.nothing, None
        rows = counted(len(sheets[0].frame), "row")
        if len(sheets) > 2:
            sizes = [(sheet.name, *sheet.frame.shape) for sheet in sheets]
            table = pd.DataFrame(sizes, columns=["table", "rows", "columns"])
            return f"{counted(len(sheets), 'table')} from {name}", table
        head = sheets[0].frame.head(6)
        return f"{rows} from {name}", head[_shown(head)[:10]]

    def op_open(self) -> Message:
        return {"source": self._material.source.name, "nothing": self._material.nothing}

    @slow
    def op_load(self, further: bool = False) -> Message:
        with self._work.running(self.push_progress), self._extraction._lock:
            self._sheets = self._extraction._read(further)
            return self._overview()

    @slow
    def op_answer(self, key: str, right: bool | None) -> Message:
        """`right` is None for a skip, which is not kept."""
        with self._extraction._lock:
            if right is None:
                self._skipped.append(key)
            else:
                self._verdicts.save(key, right)
            return self._after_answer()

    @slow
    def op_undo(self) -> Message:
        with self._extraction._lock:
            self._verdicts.undo()
            self._skipped.clear()
            known = self._extraction._used or {}
            # A fact that the table has already lost or confirmed must come back to be asked again.
            return self._after_answer(not known.items() <= self._verdicts.standing().items())

    @slow
    def op_sheet(self, at: int) -> Message:
        sheet = self._sheet(at)
        head = sheet.frame.head(PREVIEW_ROWS)
        columns = _shown(head)
        rows = head[columns].astype(object).to_numpy()
        notes = list(sheet.notes)
        if len(head) and (len(head), len(columns) + len(spans_in(head))) != sheet.frame.shape:
            size = f"{len(sheet.frame):,} rows and {len(columns)} of {sheet.frame.shape[1]} columns"
            notes.append(f"The preview has {len(head)} of {size}.")
        return {
            "columns": columns,
            "rows": [[text_of(cell)[:_MOST_LETTERS] for cell in row] for row in rows],
            "notes": notes,
            "code": f"import datacollect as dc\n\n{sheet.code}",
        }

    @slow
    def op_origin(self, at: int, row: int) -> Message | None:
        sheet = self._sheet(at)
        origin = sheet.origin(row) if row < len(sheet.frame) else None
        return origin and excerpt(origin, _shown(sheet.frame.head(PREVIEW_ROWS)))

    @slow
    def op_keep(self, at: int) -> str:
        with self._work.running(self.push_progress):
            name = self._extraction.to_lake(at).name
        advice = "Advice sees it now." if current.task and current.task.lake else ""
        return f"It is in the lake as {name}, for %dc search and %dc join. {advice}".strip()

    def _sheet(self, at: int) -> Sheet:
        with suppress(IndexError):
            return (self._sheets or [])[at]
        raise InputError("That table is gone. Choose another.")

    def _after_answer(self, again: bool = False) -> Message:
        return self.op_load() if again or self._material.live else self._overview()

    def _overview(self) -> Message:
        answers, sheets = self._verdicts.standing(), self._sheets or []
        asks = self._material.asks(answers, self._skipped)
        stale = answers != self._extraction._used
        question = next(iter(asks), None)
        return {
            "sheets": [
                {"name": s.name[:_MOST_LETTERS], "about": s.about, "size": s.frame.shape}
                for s in sheets[:_MOST_SHEETS]
            ],
            "total": len(sheets),
            "question": question and question._asdict() | {"origin": excerpt(question.origin)},
            "open": len(asks),
            "answered": len(answers),
            "further": self._material.next_step() or ("Apply the answers" if stale else ""),
        }


def _shown(head: pd.DataFrame) -> list[str]:
    """The columns to preview. A log has many that are blank in these rows."""
    hidden = {*spans_in(head), *(head.columns[head.isna().all()] if head.shape[1] > 12 else ())}
    return [name for name in head if name not in hidden][:_MOST_COLUMNS]
