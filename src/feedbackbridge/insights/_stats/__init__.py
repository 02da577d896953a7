"""What feedback has done: counts, comparisons and what the models have learned."""
