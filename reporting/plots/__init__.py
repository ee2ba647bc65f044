"""Pressure plots and charts."""
