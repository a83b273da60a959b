"""Mixture priors and switching dynamics."""
