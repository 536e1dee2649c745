"""Whole jobs: training, evaluation, and the experiment that runs both."""
