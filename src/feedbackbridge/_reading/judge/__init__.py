"""Puts the judge to work, off the path of any search or write, and stores what it finds."""
