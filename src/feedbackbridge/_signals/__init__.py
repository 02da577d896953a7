"""Answers and follow-ups are read and stored here. The rules for reading them are in `_feedback`."""
