"""The built-in charts, which the site draws for itself."""

import re
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import pytest

from missmark.problems import catalogue


def read_off(svg, marker):
    """Read each such marker's height against the labels up the side, as a candidate does."""
    labels = [each for each in ElementTree.fromstring(svg) if each.get("text-anchor") == "end"]
    heights = [float(each.get("y")) - 5 for each in labels]  # a label's baseline is below its line
    scale = np.polyfit(heights, [float(each.text.replace("−", "-")) for each in labels], 1)
    return [np.polyval(scale, float(y)) for y in re.findall(rf"M[\d.]+ ([\d.]+){marker}", svg)]


@pytest.mark.parametrize(
    ("id", "marker", "heights"),
    [
        ("6.p1", "m-4 0a", [70, 90, 120, 140, 170]),
        ("6.p1", "m-6 -6h", [40, 70, 120, 150, 200]),
        ("6.p2-5071", "m0 -8l", lambda problem: problem.proposed),
        ("6.p3-5071", "m-4 0a", lambda problem: [0, *problem.up]),
        ("4.p1-5071", "m0 -7l", lambda problem: problem.point[1:]),
    ],
)
def test_a_chart_shows_its_givens(id, marker, heights):
    problem = catalogue.find(id)
    svg = unquote(problem.picture.rpartition("svg+xml,")[2].removesuffix(")"))
    expected = [float(each) for each in (heights(problem) if callable(heights) else heights)]
    read = read_off(svg, marker)[: len(expected)]  # the legend's comes last
    assert read == pytest.approx(expected, abs=0.002 * max(map(abs, expected)) + 0.002)
