"""Turns group the searches that lead to one answer."""
