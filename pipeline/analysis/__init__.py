"""The one way in. Pages, commands, the HTTP API, reports and notebooks all ask an `Analysis`."""
