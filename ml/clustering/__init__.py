"""Swallows that look alike, in groups."""
