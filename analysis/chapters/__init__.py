"""One module for each chapter, with `compute(context) -> Chapter`. `analysis.layouts` lists them."""
