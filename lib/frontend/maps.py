"""Flat maps of places on the globe, with the coast."""

from functools import cache

import numpy as np

from lib.data.datasets import FILES
from lib.data.globe import EARTH_RADIUS_KM, unit_vectors
from lib.frontend.plot import Plot, traced

SHORE = "#b9c0c7"
REGION = np.radians(50)  # from its centre. At this edge the scale is a fifth too large


@cache
def coasts() -> list[np.ndarray]:
    """Each stretch of the world's coast, as rows of longitude and latitude."""
    lines = (FILES / "coast.txt").read_text().splitlines()
    return [np.array([pair.split(",") for pair in line.split()], float) for line in lines]


class Projection:
    """Turns rows of latitude and longitude into km on a map that suits the given places.

    A region is drawn stereographically about its own centre, which keeps shapes at any latitude.
    No flat map does that for the whole world, which gets Winkel's compromise, cut open in a wide
    gap between the places, far from most of them.
    """

    def __init__(self, places: np.ndarray) -> None:
        vectors = unit_vectors(places)
        x, y, z = vectors.min(axis=0) + vectors.max(axis=0)
        self.centre = np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)
        middle = unit_vectors(np.degrees([self.centre]))[0]
        self.is_world = (vectors @ middle).min() < np.cos(REGION)
        if self.is_world:
            east = np.sort(places[:, 1] % 360)
            gaps = np.diff(east, append=east[0] + 360)
            cuts = np.radians(east + gaps / 2)
            x, y, _ = vectors.sum(axis=0)
            remoteness = 1 - np.cos(cuts - np.arctan2(y, x))
            self.centre = 0.0, cuts[np.argmax(gaps * remoteness**4)] % (2 * np.pi) - np.pi

    @property
    def title(self) -> str:
        north, east = np.degrees(self.centre)
        place = f"{abs(north):.1f}° {'NS'[int(north < 0)]}, {abs(east):.1f}° {'EW'[int(east < 0)]}"
        return "Map of the world" if self.is_world else f"Map around {place}"

    def __call__(self, places: np.ndarray) -> np.ndarray:
        north, east = np.radians(places).T
        up, across = self.centre
        east = (east - across + np.pi) % (2 * np.pi) - np.pi
        if self.is_world:
            stretch = 1 / np.sinc(np.arccos(np.cos(north) * np.cos(east / 2)) / np.pi)
            x = east / np.pi + np.cos(north) * np.sin(east / 2) * stretch
            return EARTH_RADIUS_KM * np.c_[x, (north + np.sin(north) * stretch) / 2]
        ahead = np.cos(north) * np.cos(east)
        x, y = np.cos(north) * np.sin(east), np.cos(up) * np.sin(north) - np.sin(up) * ahead
        facing = np.sin(up) * np.sin(north) + np.cos(up) * ahead
        return 2 * EARTH_RADIUS_KM * np.c_[x, y] / np.maximum(1 + facing, 1e-9)[:, None]

    def draw_coast(self, plot: Plot) -> None:
        """With lines every 30 degrees. The outline is too coarse for a town, which gets none."""
        if np.ptp(plot.limits[0]) < 150:
            return
        meridians = [np.c_[np.full(61, east), np.r_[-90:91:3]] for east in range(0, 360, 30)]
        parallels = [np.c_[np.r_[0:361:3], np.full(121, north)] for north in range(-60, 90, 30)]
        for lines, shade in (meridians + parallels, "#e8ebee"), (coasts(), SHORE):
            outline = "".join(self._traced(plot, line[:, ::-1]) for line in lines)
            plot.path(outline, fill="none", stroke=shade, stroke_width=0.7)

    def _traced(self, plot: Plot, places: np.ndarray) -> str:
        """The parts of a line that are in view, broken where it leaps the edge of the world."""
        flat = self(places)
        ends, (low, high) = np.array([flat[:-1], flat[1:]]), plot.limits.T
        shown = ((ends.max(axis=0) > low) & (ends.min(axis=0) < high)).all(axis=1)
        steps = np.flatnonzero(shown & (np.abs(ends[0] - ends[1]).max(axis=1) < 3000))
        runs = np.split(steps, np.flatnonzero(np.diff(steps) > 1) + 1) if len(steps) else []
        return "".join(
            "M" + traced("%.1f %.1f ", plot.pixels(flat[r[0] : r[-1] + 2])) for r in runs
        )
