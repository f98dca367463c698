"""The pooled quantile network: trained once on many markets, and asked about any. See docs/methods/model-card.md."""
