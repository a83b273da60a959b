"""Learning a state-space model, by EM or from known states."""
