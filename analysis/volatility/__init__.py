"""The parts that the forecasting models are built from: filters, fits and distributions."""
