"""All that touches the world: sources, figures, rendering, editions, mail and the command line."""
