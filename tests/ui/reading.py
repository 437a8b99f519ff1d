"""What a test reads off a page that AppTest drew."""

import html
import json
import re

import pyarrow as pa


def text(app):
    """All the words on the page."""
    assert not app.exception
    parts = [
        html.unescape(re.sub("<[^>]+>", " ", it.proto.body))
        for it in app.get("html")
        if "<style>" not in it.proto.body
    ]
    kinds = (
        "title",
        "subheader",
        "markdown",
        "text",
        "code",
        "info",
        "warning",
        "error",
        "success",
    )
    parts += [re.sub(r"\\(.)|\u2060", r"\1", it.value) for kind in kinds for it in app.get(kind)]
    return " ".join(" ".join(parts).split())


def widget(widgets, label):
    return next(it for it in widgets if it.label.startswith(label))


def press(app, label):
    widget(app.button, label).click().run()
    assert not app.exception


def chart(app, number=0):
    """The rows behind a chart, as they are sent to the browser."""
    drawn = app.get("vega_lite_chart")[number].proto
    name = re.search(r'"data": \{"name": "([\w-]+)"', json.dumps(json.loads(drawn.spec)))[1]
    data = next(it.data.data for it in drawn.datasets if it.name == name)
    return pa.ipc.open_stream(data).read_pandas()
