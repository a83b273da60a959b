"""Lectures: their file format, those that come with gausslab, and editing and playing one."""
