"""Opening pages as a browser does, by calling the app's callbacks."""

import json
from dataclasses import replace
from urllib.parse import urlsplit

from clickscape.dashboard.app import PAGES, create_app
from clickscape.dashboard.presenting.pages import presented


class Tab:
    def __init__(self, services):
        self.services, self.client = services, create_app(services).server.test_client()
        self.callbacks = [
            each for each in self.client.get("/_dash-dependencies").json if not each["clientside_function"]
        ]

    def open(self, address):
        """The address that the server leads to, and the text of each callback's answer."""
        led_to = self.client.get(address).headers.get("Location", address)
        path, search = urlsplit(led_to).path, f"?{urlsplit(led_to).query}"
        self.finish(path, search)
        values = {"url": {"pathname": path, "search": search}, "poll": {"n_intervals": 0}}
        router = next(each for each in self.callbacks if "laid-out.data" in each["output"])
        laid_out = self.call(router, values)
        while pinned := values.pop("pinned-address", None):
            values |= {"url": {"pathname": path, "search": pinned["data"][-1]}, "poll": {"n_intervals": 0}}
            led_to, laid_out = path + pinned["data"][-1], self.call(router, values)
        shown = [each for each in self.callbacks if f'"id":"{each["output"].strip(".").split(".")[0]}"' in laid_out]
        return led_to, [laid_out, *(self.call(each, values) for each in shown if not each["prevent_initial_call"])]

    def finish(self, path, search):
        """Does the worker's job in this process."""
        view, page = self.services.view(search), {each.path: each for each in PAGES}[path]
        page = presented(page) if view.presenting else page
        work = page.analysis(view).work
        replace(work, _context=work._context.on(replace(work._context.run, stored_only=False))).do(page.needs)

    def call(self, callback, values):
        names = callback["output"].strip(".").split("...")
        pairs = (each.split(".") for each in names)
        outputs = [{"id": json.loads(name) if name[0] == "{" else name, "property": prop} for name, prop in pairs]
        body = {"output": callback["output"], "outputs": outputs if len(outputs) > 1 else outputs[0]}
        for part in ("inputs", "state"):
            body[part] = [
                [] if each["id"].startswith("{") else each | {"value": values.get(each["id"], {}).get(each["property"])}
                for each in callback[part]
            ]
        answer = self.client.post("/_dash-update-component", json=body | {"changedPropIds": []})
        assert "Something went wrong" not in answer.text
        values |= answer.json["response"]
        return answer.text
