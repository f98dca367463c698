"""Jinja templates. They word and format the results, and never calculate."""
