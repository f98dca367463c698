"""Find or install Quarto, and render documents with it. `project/` is the Quarto project."""
