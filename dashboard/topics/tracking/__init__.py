"""The Kalman filter and its relatives, on simulated runs and on a user's data."""
