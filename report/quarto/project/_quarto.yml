engine: markdown
lang: en-GB
syntax-highlighting: none
validate-yaml: false  # this file never varies, and checking it costs time on every run
# No text of a user's goes here: Quarto expands shortcodes in metadata, whatever the escaping.
format:
  html:
    template: page.html
    css: style.css
    theme: none
    minimal: true
    embed-resources: true
    html-math-method: mathml
    toc: true
    toc-depth: 1
  typst:
    template: layout.typ
    font-paths: fonts
    pdf-standard: a-2b
