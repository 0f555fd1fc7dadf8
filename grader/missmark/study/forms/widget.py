"""Carrying a form's requests and replies between JupyterLab and the kernel.

The widget is never displayed: a saved widget would reopen as "model not found". The cell shows
plain HTML instead, which the widget's script brings to life for as long as the kernel lasts.
"""

import re
from functools import cache
from html import unescape
from importlib import resources
from typing import Any

from missmark.study.forms.form import Form
from missmark.study.output import emit, in_notebook

GLUE = """
export default {
  initialize({ model }) {
    connect({
      ...model.get("about"),
      send: (request) => model.send(request),
      listen: (receive) => model.on("msg:custom", receive),
    });
  },
};"""


def show_form(form: Form, data: dict[str, Any] | None = None) -> None:
    """Show the form. `data` holds further MIME types, for front ends that show no HTML."""
    if in_notebook():
        widget = _widget_type()(about={"id": form.id, "scope": form.scope, "silence": form.silence})
        widget.on_msg(lambda _, request, __: widget.send(form.respond(request)))
    html = f'<missmark-form channel="{form.id}"><div>{form.fallback}</div></missmark-form>'
    emit(unescape(re.sub("<[^>]*>", "", form.fallback)), html, data)


@cache
def _widget_type() -> Any:
    from anywidget import AnyWidget
    from traitlets import Dict

    files = resources.files(__package__)

    class Channel(AnyWidget):
        _esm = files.joinpath("form.js").read_text(encoding="utf-8") + GLUE
        _css = files.joinpath("form.css").read_text(encoding="utf-8")
        about = Dict().tag(sync=True)

    return Channel
