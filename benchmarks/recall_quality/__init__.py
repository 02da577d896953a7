"""Does feedback make the next recall better? Replays public data through a wrapped Mem0."""
