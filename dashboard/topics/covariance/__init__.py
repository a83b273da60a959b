"""What a covariance matrix looks like."""
