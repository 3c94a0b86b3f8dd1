"""The HTTP API. It checks, calls `pipeline` and answers: it stores and works out nothing itself."""

from flask import Flask

from clickscape.dashboard.api import access, datasets, profiles, visits
from clickscape.dashboard.api.routes import Routes
from clickscape.dashboard.view import Services


def register(server: Flask, services: Services) -> None:
    routes = Routes(services.workspace.live.credentials)
    for part in (access, visits, profiles):
        part.register(routes, services.workspace.live)
    datasets.register(routes, services)
    routes.mount(server)
