"""The lines along which a surface has one height, by marching squares."""

from collections import defaultdict

import numpy as np

from xlreg.numerics.precise import Array

Edge = tuple[tuple[int, int], tuple[int, int]]  # two neighbouring points of the grid


def contour_lines(x: Array, y: Array, heights: Array, level: float) -> list[Array]:
    """Each as rows of x and y. `heights` has a row for each x."""
    above = heights > level
    corners_above = above[:-1, :-1].astype(int) + above[1:, :-1] + above[:-1, 1:] + above[1:, 1:]
    links: dict[Edge, list[Edge]] = defaultdict(list)
    for i, j in np.argwhere(corners_above % 4).tolist():
        a, b, c, d = (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)
        crossed = [edge for edge in ((a, b), (b, c), (d, c), (a, d)) if above[edge[0]] != above[edge[1]]]
        for first, second in zip(crossed[::2], crossed[1::2], strict=True):
            links[first].append(second)
            links[second].append(first)

    def crossing(edge: Edge) -> Array:
        start, end = edge
        share = (level - heights[start]) / (heights[end] - heights[start])
        return np.asarray((1 - share) * np.array([x[start[0]], y[start[1]]]) + share * np.array([x[end[0]], y[end[1]]]))

    lines = []
    for start in sorted(links, key=lambda edge: len(links[edge])):  # open lines first, from their ends
        path = [start]
        while links[path[-1]]:
            path.append(links[path[-1]].pop())
            links[path[-1]].remove(path[-2])
        if len(path) > 1:
            lines.append(np.array(list(map(crossing, path))))
    return lines
