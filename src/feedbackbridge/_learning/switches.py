"""Lets a benchmark switch parts of learning off, to measure what each one earns."""

OFF: set[str] = set()
"""The names of the features and mechanisms that are off. The product leaves it empty."""
