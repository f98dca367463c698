"""The forecasting models. Each name in MODELS is a module of this package that follows `protocol.Model`."""

MODELS = ("headline", "historical", "ewma", "garch_t", "gjr_t", "gjr_fhs", "cluster_net", "quantile_net")
