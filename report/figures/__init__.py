"""Charts, one module per chapter. They draw what the results hold, and calculate nothing."""
