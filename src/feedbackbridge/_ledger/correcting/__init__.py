"""Stores corrections, and derives from them and from holds what a search must know of facts."""
