"""Made-up reviews and pictures whose truth is known."""

import io

import numpy as np
import pandas as pd
from PIL import Image, ImageDraw

THINGS = ["kettle", "toaster", "blender", "lamp", "heater", "radio", "clock", "fan"]
GOOD = ["works well", "looks lovely", "is quiet", "arrived early", "feels solid", "was a bargain"]
WHEN = ["in the kitchen", "at the office", "this winter", "for my mother", "every morning", "on holiday"]


def reviews(rows=300):
    """The table, and which reviews say that the thing broke."""
    rng = np.random.default_rng(0)
    broke = rng.random(rows) < 0.15
    said = np.where(broke, "broke down", rng.choice(GOOD, rows))
    parts = zip(rng.choice(THINGS, rows), said, rng.choice(WHEN, rows), rng.choice(GOOD, rows), strict=True)
    columns = {
        "text": ["The {} {} {} and it {}.".format(*words) for words in parts],
        "price": rng.uniform(0, 100, rows).round(2),
        "shop": rng.choice(["north", "south", "online"], rows),
    }
    return pd.DataFrame(columns), pd.Series(broke)


def drawings(rows=60):
    """PIL images, and which show a disc rather than a bar."""
    rng, images = np.random.default_rng(0), []
    for row in range(rows):
        image, (x, y), colour = Image.new("RGB", (48, 48), "white"), rng.integers(4, 12, 2), rng.integers(0, 160, 3)
        if row % 3 == 0:
            ImageDraw.Draw(image).ellipse((x, y, x + 32, y + 32), tuple(colour))
        else:
            ImageDraw.Draw(image).rectangle((x, y + 10, x + 32, y + 20), tuple(colour))
        images.append(image)
    return images, pd.Series(np.arange(rows) % 3 == 0)


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()
