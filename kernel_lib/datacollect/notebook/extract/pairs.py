"""Pairs of named entities in the view."""

from collections.abc import Mapping, Sequence
from typing import Any

from datacollect.acquisition.extract.facts.pairs import entity_pairs
from datacollect.notebook.extract.material import Material, Origin, Sheet, Source


class Pairs(Material):
    nothing = "No sentence has two such names."

    def __init__(self, source: Source, column: Any, types: Sequence[str] | None) -> None:
        super().__init__(source)
        self._options: dict[str, Any] = {"types": types, "column": column}

    def read(self, answers: Mapping[str, bool]) -> list[Sheet]:
        pairs = entity_pairs(self.source.value, **self._options)

        def origin(row: int) -> Origin:
            pair = pairs.iloc[row]
            spans = {f"entity{n}": [(int(pair[f"start{n}"]), int(pair[f"end{n}"]))] for n in "12"}
            return Origin(f"Source {pair['source']}", pair["text"], spans)

        given = (f"{name}={value!r}" for name, value in self._options.items() if value is not None)
        name = self.source.result("pairs")
        code = f"{name} = dc.entity_pairs({', '.join([self.source.code, *given])})\n{name}"
        sheet = Sheet("pairs", pairs, code, origin, notes=pairs.attrs["notes"])
        return [sheet] if len(pairs) else []
