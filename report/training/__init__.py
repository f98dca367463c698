"""Make the pooled network's weights again: `python -m riskbrief.report.training FOLDER`."""
