"""Links between notebooks, as links within the page."""

import re

_TO_NOTEBOOK = re.compile(r'<a href="([\w-]+)\.ipynb(?:#([^"]*))?"')


def within_page(html: str) -> str:
    """Point each link to a notebook at #NAME, and to one of its headings at #NAME/HEADING."""
    return _TO_NOTEBOOK.sub(lambda to: f'<a href="#{"/".join(filter(None, to.groups()))}"', html)
