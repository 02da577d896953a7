"""Stores what the judge was asked, and what it found."""
