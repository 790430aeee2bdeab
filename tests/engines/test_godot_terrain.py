"""A terrain's tiles, as Godot's physics finds them."""

import numpy as np
import pytest

from godot import Project, needs_godot
from program import bake

pytestmark = needs_godot
LEFT, RIGHT, TOP, BOTTOM = range(4)


@pytest.mark.parametrize("kind", ["raw", "png16", "exr", "dds"])
def test_four_tiles_that_were_baked_apart_meet(tmp_path, kind):
    tiles = []
    for place in ["0,0", "1,0", "0,1", "1,1"]:
        options = ["--tiles", "2x2", "--only-tile", place, "--size", 65, "--tile-size", 128, "--format", kind]
        answer = bake(tmp_path, "library:mountains", "--maps", "height", *options)
        tiles.append({"path": f"res://{answer['files'][0]['path']}", "range": answer["height_range"]})
    edges = np.array(Project(tmp_path).script("terrain", tiles))
    joins = [(0, RIGHT, 1, LEFT), (2, RIGHT, 3, LEFT), (0, BOTTOM, 2, TOP), (1, BOTTOM, 3, TOP)]
    gap = max(np.abs(edges[first, side] - edges[second, other]).max() for first, side, second, other in joins)
    print(kind, gap, np.ptp(edges))
    # In metres. The rays lie 0.2 mm apart, on slopes of up to 3 in 1.
    assert gap < 0.0006
    assert np.ptp(edges) > 5
