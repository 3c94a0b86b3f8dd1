"""The frame around every page: navigation, the dataset and the model, and progress."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import ALL, ClientsideFunction, Dash, Input, Output, State, dcc, html
from dash.development.base_component import Component

from clickscape.dashboard.components import search, undo, url_filters
from clickscape.dashboard.components.icon import icon
from clickscape.dashboard.components.panel import aria, data
from clickscape.dashboard.components.saved_models import model_line, register_model_line
from clickscape.dashboard.components.states import loading, server_lost
from clickscape.dashboard.components.toolbar import toolbar
from clickscape.dashboard.links import relative
from clickscape.dashboard.page import Page
from clickscape.dashboard.presenting import pages as presenting
from clickscape.dashboard.view import SHARED, Services
from clickscape.pipeline.models import FAMILIES

POLL_MILLISECONDS = 150
NAVIGATION = {  # headings, each with the paths under it. A page that is not listed goes last.
    "Explore": ("/", "/funnel", "/segments", "/trends", "/compare", "/interests"),
    "Inspect": ("/outliers", "/robots", "/events"),
    "Set up": ("/labels", "/models", "/connections", "/data"),
}
THEME = {
    "primaryColor": "indigo",
    "primaryShade": 7,
    "defaultRadius": "md",
    "fontFamily": "var(--font)",
    "headings": {"fontFamily": "var(--font)"},
    "components": {
        # A list scrolls itself. Mantine's scroll area would be a region that the keyboard cannot reach.
        **{name: {"defaultProps": {"withScrollArea": False}} for name in ("Select", "MultiSelect", "Autocomplete")},
        "Notification": {"defaultProps": {"closeButtonProps": aria(label="Close")}},
    },
}


def layout(services: Services, pages: Sequence[Page]) -> Component:
    return dmc.MantineProvider(
        [
            dcc.Location(id="url", refresh=False),
            dcc.Store(id="view"),  # the query string, set once all that the page needs is ready
            dcc.Store(id="laid-out"),
            dcc.Store(id="written"),  # changes when the user has written something, so that the page is drawn again
            dcc.Store(id="leave"),
            dcc.Store(id="pinned-address"),
            dcc.Store(id="uploaded-log"),
            dcc.Store(id="uploaded-history"),
            dcc.Store(id="uploaded-model"),
            dcc.Store(id="webgl"),
            dcc.Store(id="shared", data=SHARED),
            dcc.Store(id="pages", data={page.path: _about(page) for page in pages}),
            dcc.Store(id="takes", data={name: " ".join(family.takes) for name, family in FAMILIES.items()}),
            dcc.Interval(id="poll", interval=POLL_MILLISECONDS, n_intervals=0, max_intervals=0),
            dmc.NotificationContainer(id="notices", position="bottom-right"),
            html.A("Skip to the page", href="#main", className="skip button"),
            _navigation(pages, services.shared),
            html.Header([toolbar(services), model_line(), _progress(), server_lost()], className="top"),
            html.Main([html.P(id="question"), html.Div(loading(), id="page")], id="main", tabIndex=-1),
            html.Div(id="spoken", className="unseen", **aria(live="polite")),
        ],
        theme=THEME,
        defaultColorScheme="auto",
    )


def register(app: Dash, services: Services) -> None:
    search.register(app, services)
    undo.register(app, services)
    url_filters.register(app, services)
    presenting.register(app)
    register_model_line(app, services)
    app.clientside_callback(
        ClientsideFunction("clickscape", "syncUrl"),
        Input("url", "search"),
        Input({"param": ALL, "default": ALL, "at": ALL}, "value"),
    )
    app.clientside_callback(
        ClientsideFunction("clickscape", "navigation"),
        Input("url", "pathname"),
        Input("url", "search"),
        State("shared", "data"),
        State("takes", "data"),
    )
    app.clientside_callback(
        ClientsideFunction("clickscape", "arrive"),
        Output("question", "children"),
        Output("question", "data-page"),
        Output("toolbar", "data-groups"),
        Input("url", "pathname"),
        State("pages", "data"),
    )
    app.clientside_callback(ClientsideFunction("clickscape", "pin"), Input("pinned-address", "data"))
    app.clientside_callback(ClientsideFunction("clickscape", "leave"), Input("leave", "data"))
    app.clientside_callback(ClientsideFunction("clickscape", "hasWebgl"), Output("webgl", "data"), Input("webgl", "id"))


def _about(page: Page) -> dict[str, str]:
    return {"title": page.title, "question": page.question, "groups": " ".join(page.toolbar)}


def _navigation(pages: Sequence[Page], shared: bool) -> Component:
    left = {page.path: page for page in pages if page.icon}
    sections = {title: [left.pop(path) for path in paths if path in left] for title, paths in NAVIGATION.items()}
    sections[next(reversed(sections))] += left.values()
    links = [part for title, listed in sections.items() for part in _section(title, listed)]
    brand = html.Div([html.Img(src="./assets/icons/logo.svg", alt=""), html.Span("Clickscape")], className="brand")
    scheme = dmc.ColorSchemeToggle(
        lightIcon=icon("sun"),
        darkIcon=icon("moon"),
        variant="subtle",
        color="gray",
        size="lg",
        **{"aria-label": "Switch between light and dark"},
    )
    actions = html.Div(presenting.switch(), className="actions")
    foot = html.Div([scheme, _sign_out() if shared else None], className="foot")
    folds = [
        html.Button([icon(glyph), name], className="fold", **aria(expanded="false"), **data(fold=name.lower()))
        for glyph, name in (("sliders", "Settings"), ("menu", "Menu"))
    ]
    return html.Nav([brand, *folds, *links, search.box(), actions, foot], className="side")


def _section(title: str, pages: Sequence[Page]) -> list[Component]:
    def hidden_unless(presentable: bool) -> dict[str, str]:
        return {} if presentable else {"--while-presenting": "none"}

    links = [
        dcc.Link(
            [icon(page.icon or ""), html.Span(page.title)],
            href=relative(page.path),
            title=page.title,
            style=hidden_unless(page.presentable),
        )
        for page in pages
    ]
    style = hidden_unless(any(page.presentable for page in pages))
    return [html.P(html.Span(title), className="section", style=style), *links]


def _sign_out() -> Component:
    button = html.Button([icon("sign-out"), html.Span("Sign out")], title="Sign out")
    return html.Form(button, action="./sign-out", method="POST", className="sign-out")


def _progress() -> Component:
    return html.Div(
        [
            dmc.Loader(size="xs"),
            html.Span(id="progress-step", role="status"),
            dmc.Progress(id="progress-bar", value=0, size="sm", **{"aria-label": "Progress"}),
            dmc.Button("Cancel", id="cancel", variant="default", size="compact-xs"),
        ],
        id="progress",
        hidden=True,
    )
