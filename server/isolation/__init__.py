"""Keeps slow or failing work from holding up the rest of the server."""
