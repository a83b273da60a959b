"""One short script for each page: its presets, and which controls go with which figure."""
