import asyncio

import numpy as np

from lib import show
from lib.show import live
from lib.show.frames import Frames


def test_only_a_crowded_picture_is_sent_as_pixels():
    def cloud(n):
        show.scatter(show.panels(), np.random.default_rng(0).normal(size=(n, 2)))

    async def opening_view(n):
        return live.LiveExplorer(Frames(cloud, {"n": [n]})).view.value

    assert "data:image/svg+xml;base64," in asyncio.run(opening_view(20))
    assert "data:image/png;base64,iVBOR" in asyncio.run(opening_view(1000))


def test_near_frames_of_every_explorer_are_drawn_before_far_ones(monkeypatch):
    monkeypatch.setattr(live, "drawing_ahead", live.DrawingAhead())
    monkeypatch.setattr(live, "QUICK", np.inf)
    drawn = []

    def draw(name, step):
        drawn.append(f"{name}{step}")
        show.panels()

    async def run_all():
        for name in "ab":
            live.LiveExplorer(Frames(draw, {"name": [name], "step": range(3)}))
        while live.drawing_ahead.wanted:
            await asyncio.sleep(0.01)

    asyncio.run(run_all())
    assert drawn == ["a0", "b0", "b1", "a1", "b2", "a2"]
