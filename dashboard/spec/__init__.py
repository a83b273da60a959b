"""What a page is made of: its settings, scenes and links. Everything here is plain data and pure functions."""
