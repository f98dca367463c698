"""Networks that take the quantile level as an input: the published recipe, an improved form, and their study."""
