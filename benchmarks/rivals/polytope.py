"""What a convex set must hold, and what it cannot, given some points inside it and some outside."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import ConvexHull

from vswidget.engine.arrays import Bools, Floats

TOLERANCE = 1e-9  # the columns are standardized
BLOCK = 16_384  # rows that stay in the cache while every region is tried


@dataclass(frozen=True, eq=False)
class Polytope:
    """The points of a flat that satisfy normals·x + offsets ≤ 0. Few points span a flat smaller than their space."""

    origin: Floats
    span: Floats
    normals: Floats
    offsets: Floats

    @classmethod
    def around(cls, points: Floats) -> "Polytope":
        origin = points[0]
        _, lengths, directions = np.linalg.svd(points - origin, full_matrices=False)
        span = directions[lengths > TOLERANCE]
        flat = (points - origin) @ span.T
        if len(span) > 1:
            facets = ConvexHull(flat).equations
        else:
            facets = np.array([[1, -flat.max()], [-1, flat.min()]]) if len(span) else np.zeros((0, 1))
        normals = facets[:, :-1] @ span
        return cls(origin, span, normals, facets[:, -1] - normals @ origin)

    def behind(self, vertex: Floats) -> "Polytope":
        """The cone of points from which this vertex lies on the way to the polytope."""
        normals = -self.normals[np.abs(self.normals @ vertex + self.offsets) < TOLERANCE]
        return replace(self, normals=normals, offsets=-normals @ vertex)

    def holds(self, points: Floats) -> Bools:
        held = (self.normals @ points.T <= TOLERANCE - self.offsets[:, None]).all(axis=0)
        if len(self.span) < len(self.origin):
            moved = (points - self.origin).T
            held &= (np.abs(moved - self.span.T @ (self.span @ moved)) <= TOLERANCE).all(axis=0)
        return np.asarray(held)


def deduce(inside: Floats, outside: Floats, points: Floats) -> Floats:
    """1 in the hull of `inside`; -1 where joining that hull would swallow a point of `outside`; otherwise 0."""
    regions = [(1, Polytope.around(inside))] if len(inside) else []
    regions += [(-1, Polytope.around(np.vstack([point, inside])).behind(point)) for point in outside]
    known = np.zeros(len(points))
    for start in range(0, len(points), BLOCK):
        for side, region in regions:
            known[start : start + BLOCK][region.holds(points[start : start + BLOCK])] = side
    return known
