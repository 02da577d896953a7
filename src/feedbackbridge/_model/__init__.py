"""Values, records and the checks on them. They know nothing else of the package."""
