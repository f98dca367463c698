"""The forecasting models. Each name after the first is a module of this package that follows `protocol.Model`."""

MODELS = ("headline", "historical", "ewma", "garch_t", "gjr_t", "gjr_fhs", "cluster_net", "quantile_net", "blend_t")
