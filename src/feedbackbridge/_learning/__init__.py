"""Pure functions from votes and readings to what a page should hold."""
