"""Every page is one level below the server's root, so a relative address is right under any path prefix."""


def relative(address: str) -> str:
    """“/data?k=3” becomes “./data?k=3”. Any other kind of address is left as it is."""
    return f".{address}" if address.startswith("/") else address


def page_path(pathname: str) -> str:
    """“/data”, for a browser that is at “/team/clickscape/data”."""
    return "/" + pathname.rpartition("/")[2]
