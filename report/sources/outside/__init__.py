"""Read and check somebody else's forecasts, with the profit and loss that they were for."""
