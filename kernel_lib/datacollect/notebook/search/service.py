"""The kernel half of the search view."""

from collections.abc import Hashable
from dataclasses import dataclass

import pandas as pd

from datacollect.acquisition.lake.lake import Lake
from datacollect.core.errors import require_count
from datacollect.notebook.search import cards
from datacollect.notebook.service import Message, slow
from datacollect.notebook.work import Stoppable, Work

_MOST_LISTED = 200


@dataclass(frozen=True, eq=False)
class Query:
    """What stays the same while the user changes the words or the purpose."""

    variable: str | None = None
    frame: pd.DataFrame | None = None
    on: Hashable = None
    portal: str | None = None
    k: int = 10


class Search(Stoppable):
    """The first search runs in the cell, where it can be interrupted and its hits assigned."""

    bundle = "search"

    def __init__(self, lake: Lake, query: Query, aim: str, words: str) -> None:
        require_count("--top", query.k)
        self._lake, self._query = lake, query
        self._work = Work("Stopped searching.")
        self.hits, self._state = self._find(aim, words)

    def op_state(self) -> Message:
        return self._state

    @slow
    def op_search(self, aim: str, words: str) -> Message:
        """It ends any search that is still running."""
        with self._work.alone(self.push_progress):
            self.hits, self._state = self._find(aim, words)
            return self._state

    @slow
    def op_detail(self, table: str) -> Message:
        return cards.detail(self._lake, table)

    def op_describe(self, table: str, description: str, tags: list[str]) -> None:
        self._lake.describe(table, description, tags=tags)

    def summary(self) -> tuple[str, pd.DataFrame | None]:
        shown = [name for name in ("table", "score", "why", "rows", "problem") if name in self.hits]
        table = self.hits[shown].astype(object).where(self.hits[shown].notna(), "")
        return self._state["headline"], table.set_index("table") if len(table) else None

    def _find(self, aim: str, words: str) -> tuple[pd.DataFrame, Message]:
        lake, query = self._lake, self._query
        catalog = lake.tables
        listing = aim == "words" and not words.strip()
        if listing:
            hits = catalog
        elif aim == "words":
            hits = lake.search(words, query.k, portal=query.portal)
        elif aim == "join":
            hits = lake.joinable(query.frame, query.on, query.k)
        elif aim == "union":
            hits = lake.unionable(query.frame, query.k)
        else:
            hits = lake.related(query.frame, aim, on=query.on, k=query.k)
        unread = catalog[catalog["problem"].notna()]
        shown = catalog[catalog["problem"].isna()].head(_MOST_LISTED) if listing else hits
        tables = len(catalog) - len(unread)
        return hits, {
            "aim": aim,
            "words": words,
            "variable": query.variable,
            "headline": cards.headline(aim, words, query.variable, len(shown), tables),
            "tables": tables,
            "hits": cards.lines(lake, shown, catalog, query.portal),
            "unread": unread[["table", "problem"]].head(_MOST_LISTED).to_dict("records"),
        }
