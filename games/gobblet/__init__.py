"""Gobblet."""
