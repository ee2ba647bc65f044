"""An Analysis in; figures, PDF, SR and thumbnails out. Nothing here measures."""
