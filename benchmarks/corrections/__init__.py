"""Does one correction fix the next search? Run `python -m benchmarks.corrections`."""
