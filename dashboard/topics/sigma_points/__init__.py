"""A Gaussian through a nonlinear map."""
