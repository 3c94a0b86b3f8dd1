"""Taking an action back."""


def undo(page, message):
    """Press Undo in the message that holds these words."""
    page.locator(".undo", has_text=message).get_by_role("button", name="Undo").click()
