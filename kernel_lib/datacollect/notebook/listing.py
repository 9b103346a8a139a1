"""The tables that magics return."""

import pandas as pd

from datacollect.core.results import block


class Listing(pd.DataFrame):
    """A DataFrame in whose cells and names a notebook does not take `$x$` for mathematics."""

    @property
    def _constructor(self) -> type["Listing"]:
        return Listing

    def _repr_html_(self) -> str | None:
        html = super()._repr_html_()
        return html and block(html)
