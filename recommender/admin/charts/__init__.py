"""Charts as SVG, drawn on the server.

Positions are percentages and no chart has a fixed width, so text keeps its size on a phone.
Colours come from classes in lab.css, since the site's CSP forbids inline styles.
"""

from recommender.admin.charts.bars import bars, columns
from recommender.admin.charts.curves import curves
from recommender.admin.charts.film_map import film_map
from recommender.admin.charts.heatmap import heatmap

__all__ = ["bars", "columns", "curves", "film_map", "heatmap"]
