"""A book of positions: what it is worth, what it would have made or lost each day, and where its risk comes from."""
