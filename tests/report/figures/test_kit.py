import numpy as np
import pytest
from matplotlib.colors import to_rgb

from riskbrief.report.figures import kit


@pytest.mark.parametrize("colour", kit.PALETTE)
def test_every_colour_as_text_has_the_contrast_that_wcag_asks_for(colour):
    channels = np.array(to_rgb(kit.legible(colour)))
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    assert 1.05 / (linear @ (0.2126, 0.7152, 0.0722) + 0.05) >= 4.5


@pytest.mark.parametrize(
    ("ends", "leaders"), [([0.1, 0.5, 0.9], 0), ([0.5] * 5, 1), ([1, 0.99, 0.98, 7], 1), ([0, 0, -3], 1)]
)
def test_labels_stay_apart_and_inside_and_get_leaders_once_moved(ends, leaders):
    _, (axes,) = kit.canvas(2)
    kit.label_lines(axes, [(end, "Name", kit.BLUE) for end in ends])
    heights = np.array([text.get_position()[1] for text in axes.texts])
    assert (np.diff(heights) * axes.bbox.height / axes.figure.dpi * 72 > kit.FONT_SIZE).all()
    assert 0 <= heights[0] <= heights[-1] <= 1 + 1e-9
    assert len(axes.collections) == leaders
