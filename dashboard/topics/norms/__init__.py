"""p-norms, and the norm that they induce on a matrix."""
