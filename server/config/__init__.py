"""The admin's settings, and how they are read."""
