"""Links between notebooks, as links within the page."""

import re

_TO_NOTEBOOK = re.compile(r'<a href="([\w-]+)\.ipynb(?:#([^"]*))?"')


def within_page(html: str) -> str:
    """A notebook's article has its name for an id, and a heading there has NAME/HEADING."""
    return _TO_NOTEBOOK.sub(lambda to: f'<a href="#{"/".join(filter(None, to.groups()))}"', html)
