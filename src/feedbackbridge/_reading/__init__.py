"""What texts say: read by the judge, or by their words."""
