"""Holdings, prices and exchange rates, read and checked into a `Book`."""
