from collections.abc import Hashable, Iterator
from contextlib import contextmanager

import numpy as np

from datacollect.acquisition.generate.tables.modes import Choices, Modes
from datacollect.acquisition.generate.tables.table import Draw, Table
from datacollect.core.errors import InputError, require_between, require_count, unknown
from datacollect.core.registry import register
from datacollect.models.loop import require_torch

_MOST_GROUPS = 20
_ROWS_AT_ONCE = 20_000


@register(paper="TGAN, medGAN and table-GAN, as in Roh et al., 2021; FairGAN: Xu et al., 2018")
def gan(
    table: Table,
    *,
    steps: int = 1500,
    autoencoder: bool = False,
    privacy: float = 0.0,
    sensitive: Hashable | None = None,
    fairness: float = 5.0,
    seed: int,
) -> Draw:
    """A GAN on TGAN's encoding, with medGAN's `autoencoder`, table-GAN's `privacy` or FairGAN."""
    torch = require_torch()
    from datacollect.acquisition.generate.tables.adversaries import Gan

    require_count("steps", steps)
    require_between("privacy", privacy, 0)
    require_between("fairness", fairness, 0)
    rng, sizes = np.random.default_rng(seed), table.sizes
    blocks: list[Choices | Modes] = [
        Choices(values, size) if size else Modes(values, rng)
        for values, size in zip(table.x.T, sizes, strict=True)
    ]
    protected = None if sensitive is None else _place(table, sensitive)
    columns = list(table.x.T)
    if protected is not None:
        levels, codes = np.unique(columns[protected], return_inverse=True)
        columns[protected] = codes * 1.0
        blocks[protected] = Choices(columns[protected], len(levels))
    real = np.hstack([block.encode(one) for block, one in zip(blocks, columns, strict=True)])
    shapes = [(block.choices, block.offsets) for block in blocks]
    with _seeded(rng), torch.enable_grad():
        nets = Gan(real, table.weights, shapes, bool(autoencoder), protected)
        if autoencoder:
            nets.pretrain(steps // 2)
        nets.train(steps, privacy, fairness)

    def some(n: int, rng: np.random.Generator) -> np.ndarray:
        with _seeded(rng), torch.no_grad():
            parts = np.split(nets.fake(n).numpy(), np.cumsum(np.sum(shapes, 1))[:-1], axis=1)
        x = np.column_stack([one.decode(p, rng) for one, p in zip(blocks, parts, strict=True)])
        if protected is not None:
            x[:, protected] = levels[x[:, protected].astype(int)]
        return x

    return lambda n, rng: np.vstack(
        [some(min(_ROWS_AT_ONCE, n - done), rng) for done in range(0, n, _ROWS_AT_ONCE)]
    )


def _place(table: Table, sensitive: Hashable) -> int:
    if not isinstance(sensitive, Hashable) or sensitive not in table.columns:
        raise unknown("column", sensitive, table.columns)
    groups = len(np.unique(table.x[:, table.place(sensitive)]))
    if not 2 <= groups <= _MOST_GROUPS or len(table.columns) < 2:
        raise InputError(
            f"sensitive={sensitive!r} has {groups:,} values. Name one of several columns, with "
            f"2 to {_MOST_GROUPS} groups; pd.cut makes groups of a number."
        )
    return table.place(sensitive)


@contextmanager
def _seeded(rng: np.random.Generator) -> Iterator[None]:
    """torch's own generator is put back afterwards."""
    torch = require_torch()
    with torch.random.fork_rng([]):
        torch.default_generator.manual_seed(int(rng.integers(2**31)))
        yield
