"""Pure functions from votes and readings to evidence, an order and a cut."""
