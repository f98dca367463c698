engine: markdown
lang: en-GB
syntax-highlighting: none
validate-yaml: false  # this file never varies, and checking it costs time on every run
# No text of a user's goes here: Quarto expands shortcodes in metadata, whatever the escaping.
format:
  typst:
    template: body.typ
    shift-heading-level-by: 0  # or a document without chapters would have its sections promoted
    output-ext: typ  # the charts are still being drawn, so Typst is run afterwards
    filters:
      - at: post-quarto
        path: html.lua
  html:  # only for a user's template that needs more than html.lua does
    template: page.html
    theme: none
    minimal: true
    embed-resources: true
    html-math-method: mathml
    toc: true
    toc-depth: 1
