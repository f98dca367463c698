"""Entries for cron, systemd and GitHub Actions that run `riskbrief daily`. They are printed, never installed."""
