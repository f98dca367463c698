"""Fill the templates: results in, a Quarto document out."""
