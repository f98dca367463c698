"""One module for each chapter, with `compute(context) -> Chapter`. `analysis.layouts` lists them."""

from riskbrief.analysis.layouts import LAYOUTS

PAGE_ONE, APPENDICES, CHAPTERS = LAYOUTS["series"].page_one, LAYOUTS["series"].appendices, LAYOUTS["series"].chapters
