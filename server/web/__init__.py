"""The web board: pages and forms."""
