"""Icons from assets/icons, in the colour of the text."""

from dash import html


def icon(name: str) -> html.Span:
    return html.Span(className="glyph", style={"maskImage": f"url(./assets/icons/{name}.svg)"})
