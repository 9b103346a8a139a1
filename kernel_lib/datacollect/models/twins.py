"""Near-identical images: other encodings, sizes and shots of one scene."""

import numpy as np
import pandas as pd

from datacollect.models import encoders
from datacollect.models.embed import vectors_of
from datacollect.models.neighbors import neighbors
from datacollect.models.splits import linked

_NEIGHBORS = 24
# Twins are this much closer to each other than to their farthest neighbor. Going by each image's
# own neighborhood keeps a line of look-alike products from becoming one heap.
_CLOSENESS = 0.25


def image_twins(images: pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """A number that each image shares with its twins, and which images cannot be read."""
    pixels = vectors_of(images, encoders.PIXELS, images=True)
    broken = np.count_nonzero(pixels, axis=1) == 0
    distinct, places = np.unique(pixels[~broken], axis=0, return_inverse=True)
    twins = -1 - np.arange(len(images))
    twins[~broken] = _clusters(distinct[:, :-1] / distinct[:, -1:])[places.ravel()]
    return twins, broken


def _clusters(pixels: np.ndarray) -> np.ndarray:
    if len(pixels) < 3:
        return np.arange(len(pixels))
    pixels -= pixels.mean(axis=1, keepdims=True)  # a change of exposure is no other scene
    found, squared = neighbors(pixels, min(_NEIGHBORS, max(len(pixels) // 4, 2)))
    return huddles(found, squared, _CLOSENESS**2)


def huddles(found: np.ndarray, distances: np.ndarray, share: float) -> np.ndarray:
    """A number shared by neighbors within `share` of the distance to either one's farthest."""
    reach = distances[:, -1]
    rows, places = np.nonzero(distances < share * np.minimum(reach[:, None], reach[found]))
    return linked(rows, found[rows, places], len(found))
