"""The large-loss study: will tomorrow's return fall below the threshold? One module for each step."""
