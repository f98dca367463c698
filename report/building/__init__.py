"""Build editions: decide what is needed, compute and render it, and publish it."""
