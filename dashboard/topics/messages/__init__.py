"""The smoother as message passing, as one linear solve, and as Viterbi on a grid."""
