"""Conditionals, marginals and products of Gaussians."""
