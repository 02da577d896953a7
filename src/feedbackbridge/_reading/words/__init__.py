"""Pure functions that read answers and follow-ups by their words."""
