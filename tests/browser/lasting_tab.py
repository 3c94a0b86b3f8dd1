"""One tab for many tests. Loading the app's scripts takes three times as long as going to a page within it."""

from tests.browser.steps import go, leave

RESET = """() => {
    dash_mantine_components.appNotifications.api.clean();
    document.activeElement.blur();
    scrollTo(0, 0);
}"""


class LastingTab:
    """It loads the app again only for a server whose frame differs: another address, other datasets or a password."""

    def __init__(self, context, viewport):
        self.context, self.viewport = context, viewport
        self.page = self.loaded_from = None

    def visit(self, address, path):
        if (frame := self._frame(address)) != self.loaded_from:
            self.close()
            self.page, self.loaded_from = self.context.new_page(), frame
            self.page.goto(address + path)
        else:  # the server adds to the address of a page that is loaded
            go(self.page, self.context.request.get(address + path, headers={"Accept": "text/html"}).url)
        return self.page

    def put_away(self, address):
        """Leaves it as a new tab would be, with nothing shown and nothing asked of a server that may stop."""
        page, loaded_from = self.page, self.loaded_from
        self.loaded_from = None
        if page and not page.is_closed() and "present=" not in page.url and loaded_from == self._frame(address):
            page.keyboard.press("Escape")
            page.mouse.move(0, 0)
            leave(page)
            page.evaluate(RESET)
            page.set_viewport_size(self.viewport)
            page.emulate_media(color_scheme="light")
            self.loaded_from = loaded_from
        else:
            self.close()

    def close(self):
        if self.page:
            self.page.close()
        self.page = self.loaded_from = None

    def _frame(self, address):
        return address, self.context.request.get(f"{address}/_dash-layout").text()
