"""Find or install Quarto, and render documents with it.

`project/` is the Quarto project, `layout.typ` lays out the PDF, and `browser/` has the HTML's style and scripts.
"""
