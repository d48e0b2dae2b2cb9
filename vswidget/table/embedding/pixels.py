"""Pictures by their colours and edges, which needs no download and knows nothing of what they show."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ...engine.arrays import Floats
from .scaling import unit

if TYPE_CHECKING:
    from PIL.Image import Image

SIDE = 64  # pixels: outlines survive, and a JPEG decodes at a fraction of its size
CELLS = 4  # each way; a finer grid would tell apart two photos of one thing
DIRECTIONS = 9  # as usual for histograms of oriented gradients
LEVELS = 4  # of red, green and blue


def looks(images: Sequence["Image"]) -> Floats:
    pixels = np.array([np.asarray(image.resize((SIDE, SIDE))) for image in images], np.float32)
    edges, colours = (unit(np.sqrt([describe(image) for image in pixels])) for describe in (_edges, _colours))
    return np.hstack([edges, 0.4 * colours])  # colours differ far more between pictures, and would drown the edges


def _edges(pixels: Floats) -> Floats:
    down, across = np.gradient(pixels.mean(axis=2))
    direction = (np.arctan2(down, across) / np.pi * DIRECTIONS + 0.5) % DIRECTIONS
    cell = np.arange(SIDE) * CELLS // SIDE
    bins = (cell[:, None] * CELLS + cell) * DIRECTIONS + direction.astype(int) % DIRECTIONS
    return np.bincount(bins.ravel(), np.hypot(down, across).ravel(), CELLS**2 * DIRECTIONS).astype(float)


def _colours(pixels: Floats) -> Floats:
    bins = (pixels * LEVELS // 256).astype(int) @ LEVELS ** np.arange(3)
    return np.bincount(bins.ravel(), minlength=LEVELS**3).astype(float)
