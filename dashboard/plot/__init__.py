"""What the pages' figures share: marks, axes, notes and the theme."""
