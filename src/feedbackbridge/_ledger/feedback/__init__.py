"""Stores outcomes, answers and follow-ups, and derives evidence and weights from them."""
