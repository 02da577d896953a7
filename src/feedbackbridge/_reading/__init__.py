"""What texts say: read by their words at once, and by the judge in the background.

An answer or a follow-up enters at `answers.py`, or at `exchanges.py` if it comes in a vendor's messages. A
correction enters at `correcting.py`, and `planning.py` decides what it replaces.
"""
