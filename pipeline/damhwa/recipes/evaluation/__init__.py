"""Measuring: error counts, tables with intervals, and the report."""
