"""What stands behind the facade: its options, the parts that they make, and the calls that join parts."""
