"""The kernel width that maximises the marginal likelihood, against the noise."""
