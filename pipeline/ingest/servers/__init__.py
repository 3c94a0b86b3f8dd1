"""The logs of web servers, proxies and CDNs: from any of their formats to requests, and from those to events."""
