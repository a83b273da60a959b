"""A Matérn Gaussian process as a Kalman smoother."""
