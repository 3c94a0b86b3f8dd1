"""Who is not a person: the `automated` score, and its reasons."""
