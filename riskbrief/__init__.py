"""riskbrief: a daily market-risk report."""
