"""What people touch: the web app and the command line."""
