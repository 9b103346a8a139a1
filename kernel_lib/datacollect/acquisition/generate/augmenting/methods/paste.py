from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd
from PIL import Image, ImageFilter

from datacollect.acquisition.generate.augmenting.images.backgrounds import outside, patch_of
from datacollect.acquisition.generate.augmenting.images.cells import opened, paper_of, redrawn
from datacollect.acquisition.generate.augmenting.source import Made, Source
from datacollect.core.errors import InputError, require_between
from datacollect.core.frames import require_columns
from datacollect.core.images import is_image, open_image
from datacollect.core.kinds import kind_of
from datacollect.core.registry import register
from datacollect.models.targets import Codec

_STANDS_OUT = 0.35  # of the largest difference from the image's own background


@register(paper="after Dwibedi et al., 2017")
def paste(
    source: Source,
    *,
    column: Hashable | None = None,
    mask: Hashable | None = None,
    background: Any = None,
    backgrounds: Any = None,
    degrees: float = 15,
) -> Made:
    """Cut out each image's object or defect, and paste it somewhere on another background.

    `mask` names a column of masks or of boxes (left, top, right, bottom). `background` is the class
    whose images show nothing, and `backgrounds` a folder or list of other images.
    """
    require_between("degrees", degrees, 0, 180)
    column, rng = source.column("image", column), source.rng
    rows, values = source.filled(column), source.frame[column]
    scenes = outside(source, column, backgrounds)
    if background is not None:
        empty = source.y[rows] == Codec("class", source.recipe.classes).code(background)
        scenes, rows = [*scenes, *values.iloc[rows[empty]]], rows[~empty]
    if not scenes:
        raise InputError(
            'There is nothing to paste on. Name the class of empty images, as in dc.method("paste",'
            ' background="ok"), or pass a folder as backgrounds=.'
        )
    if mask is not None:
        require_columns(source.frame, [mask])
        rows, masks = np.intersect1d(rows, source.filled(mask)), source.frame[mask]
        if any(isinstance(cell, str) for cell in masks) and kind_of(masks) != "image":
            raise InputError(f"{mask!r} holds text. Name a column of masks or of boxes in mask=.")

    def pasted(image: Image.Image, row: int) -> Image.Image:
        given = None if mask is None else source.frame[mask].iloc[row]
        cut = image.copy()
        cut.putalpha(_standing_out(image) if given is None else _mask(given, values.iloc[row]))
        cut = cut.crop(cut.getbbox()).rotate(
            rng.uniform(-degrees, degrees), Image.Resampling.BILINEAR, expand=True
        )
        scale = min(rng.uniform(0.8, 1.2), *np.divide(image.size, cut.size))
        cut = cut.resize([max(int(side * scale), 1) for side in cut.size])
        corner = tuple(rng.integers(np.subtract(image.size, cut.size) + 1).tolist())
        layer = Image.new("RGBA", image.size)
        layer.paste(cut, corner)
        # Edges of varied softness keep a model from learning the seam instead of the object.
        soft = ImageFilter.GaussianBlur(rng.uniform(0, 0.01) * min(image.size))
        layer = layer.convert("RGBa").filter(soft).convert("RGBA")
        scene = patch_of(scenes, image.size, rng).convert("RGBA")
        return Image.alpha_composite(scene, layer).convert("RGB")

    origins = source.draw(rows)
    cells = redrawn(source, column, origins, pasted)
    if mask is not None:  # the origin's no longer says where the object is
        cells[mask] = pd.Series([None] * len(origins), dtype=object)
    guess = "Without mask=, the object is what differs most from the color at the image's edge."
    return Made(origins, cells, notes=(guess,) * (mask is None))


def _standing_out(image: Image.Image) -> Image.Image:
    from scipy.ndimage import binary_fill_holes

    smooth = image.filter(ImageFilter.GaussianBlur(min(image.size) / 100))
    distance = np.abs(np.asarray(smooth, dtype=float) - paper_of(image)).sum(axis=2)
    return Image.fromarray(binary_fill_holes(distance >= _STANDS_OUT * distance.max())).convert("L")


def _mask(given: Any, value: Any) -> Image.Image:
    """At the size at which the image is drawn. A box is in the pixels of the whole image."""
    if is_image(given) or not isinstance(given, list | tuple | np.ndarray):
        marked = np.asarray(open_image(given, 2**16)).any(axis=2)
    else:
        if len(given) != 4:
            raise InputError(f"{given!r} is no box. Pass (left, top, right, bottom) in pixels.")
        left, top, right, bottom = (max(round(edge), 0) for edge in given)
        marked = np.zeros(open_image(value, 2**16).size[::-1], dtype=bool)
        marked[top:bottom, left:right] = True
    if not marked.any():
        raise InputError("A mask or box marks nothing in its image. Correct it, or leave it blank.")
    return Image.fromarray(marked).convert("L").resize(opened(value).size)
