"""State-space models: filtering, smoothing and learning, in the notation of Prince, chapter 19."""
