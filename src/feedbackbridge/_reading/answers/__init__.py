"""Takes answers and follow-ups, has them read, and stores the signals."""
