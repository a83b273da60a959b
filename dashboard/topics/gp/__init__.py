"""Gaussian-process regression."""
