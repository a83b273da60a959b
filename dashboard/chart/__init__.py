"""The live chart: a small Python wrapper and plain JavaScript, which only draws and reports the pointer."""
